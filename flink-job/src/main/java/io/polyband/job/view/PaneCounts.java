package io.polyband.job.view;

import io.polyband.view.window.SlidingWindows;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts events on the heap, so that a key's state is touched once for each pane and not for each event. Not thread-safe. */
final class PaneCounts {
    private final SlidingWindows windows;
    private final NavigableMap<Long, Map<String, Count>> panes = new TreeMap<>();
    private int size;

    static final class Count {
        long events;
        long latest = Long.MIN_VALUE;
    }

    interface Receiver {
        void accept(String key, Count count) throws Exception;
    }

    PaneCounts(SlidingWindows windows) {
        this.windows = windows;
    }

    void add(String key, long ts) {
        Count count = panes.computeIfAbsent(windows.paneOf(ts), pane -> new HashMap<>())
                .computeIfAbsent(key, first -> new Count());
        size += count.events++ == 0 ? 1 : 0;
        count.latest = Math.max(count.latest, ts);
    }

    /** How many counts there are. */
    int size() {
        return size;
    }

    /** Hands over and forgets the counts of the panes that start before this time. */
    void flush(long before, Receiver out) throws Exception {
        while (!panes.isEmpty() && panes.firstKey() < before) {
            for (Map.Entry<String, Count> count :
                    panes.pollFirstEntry().getValue().entrySet()) {
                out.accept(count.getKey(), count.getValue());
                size--;
            }
        }
    }
}
