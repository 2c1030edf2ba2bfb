package io.polyband.job.view;

import io.polyband.view.join.KeyedEvent;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/** Has one lane ask for each of its keys once in a turn. A turn lasts a second at most, and ends with its window. Not thread-safe. */
final class Asker {
    private static final long TURN_MILLIS = 1000;
    private static final int MOST_KEYS = 10_000;

    private static final Comparator<KeyedEvent> BY_TIME = Comparator.comparingLong(KeyedEvent::ts);

    private final Set<String> asked = new HashSet<>();
    private long turn;
    private long begunAt;
    private long window = Long.MIN_VALUE;

    /** Asks for the keys of one or more events, and returns their turn. {@code windowOf} gives the window that pays for an event. */
    long ask(List<KeyedEvent> events, ToLongFunction<KeyedEvent> windowOf, long now, Consumer<ViewInput.Wanted> out) {
        long latest = windowOf.applyAsLong(Collections.max(events, BY_TIME));
        if (latest > window || Math.abs(now - begunAt) >= TURN_MILLIS || asked.size() >= MOST_KEYS) {
            asked.clear();
            turn++;
            begunAt = now;
            window = Math.max(window, latest);
        }
        for (KeyedEvent event : events) {
            if (asked.add(event.key())) {
                out.accept(new ViewInput.Wanted(event.key(), windowOf.applyAsLong(event), turn, event.backlog()));
            }
        }
        return turn;
    }
}
