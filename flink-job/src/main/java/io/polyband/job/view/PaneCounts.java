package io.polyband.job.view;

import io.polyband.view.window.KeyCount;
import io.polyband.view.window.SlidingWindows;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts events on the heap, so that a key's state is touched at most once for each pane. Not thread-safe. */
final class PaneCounts {
    private final SlidingWindows windows;
    private final NavigableMap<Long, Map<String, Count>> panes = new TreeMap<>();
    private int size;

    private static final class Count {
        long events;
        long latest = Long.MIN_VALUE;
    }

    /** Takes a key's events in one pane. */
    interface Receiver {
        void accept(KeyCount count) throws Exception;
    }

    PaneCounts(SlidingWindows windows) {
        this.windows = windows;
    }

    void add(String key, long latest, long events) {
        Count count = panes.computeIfAbsent(windows.paneOf(latest), pane -> new HashMap<>())
                .computeIfAbsent(key, first -> new Count());
        size += count.events == 0 ? 1 : 0;
        count.events += events;
        count.latest = Math.max(count.latest, latest);
    }

    /** How many counts there are. */
    int size() {
        return size;
    }

    void forEach(Receiver out) throws Exception {
        for (Map<String, Count> pane : panes.values()) {
            handOver(pane, out);
        }
    }

    /** Hands over and forgets the counts of the panes that start before this time. */
    void flush(long before, Receiver out) throws Exception {
        while (!panes.isEmpty() && panes.firstKey() < before) {
            Map<String, Count> pane = panes.pollFirstEntry().getValue();
            size -= pane.size();
            handOver(pane, out);
        }
    }

    private static void handOver(Map<String, Count> pane, Receiver out) throws Exception {
        for (Map.Entry<String, Count> key : pane.entrySet()) {
            out.accept(new KeyCount(key.getKey(), key.getValue().events, key.getValue().events, key.getValue().latest));
        }
    }
}
