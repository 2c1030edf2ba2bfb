package io.polyband.view.lookup;

import java.util.concurrent.ThreadFactory;

/** Threads for look-ups, which must never keep the process alive. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
