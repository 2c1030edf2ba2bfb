package io.polyband.job.view;

import io.polyband.view.join.EventTally;
import io.polyband.view.window.SlidingWindows;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Sums up the events that go out, pane by pane. Not thread-safe. */
final class Tallies {
    private final SlidingWindows windows;
    private final Map<Long, Sums> panes = new HashMap<>();

    private static final class Sums {
        long events;
        long missing;
        double right;
    }

    Tallies(SlidingWindows windows) {
        this.windows = windows;
    }

    void add(long ts, int missing, double confidence) {
        Sums sums = panes.computeIfAbsent(windows.paneOf(ts), pane -> new Sums());
        sums.events++;
        sums.missing += missing;
        sums.right += confidence;
    }

    /** Hands over what has been added since the last time. */
    void flush(Consumer<EventTally> out) {
        panes.forEach((pane, sums) -> out.accept(new EventTally(pane, sums.events, sums.missing, sums.right)));
        panes.clear();
    }
}
