package io.polyband.view.replay;

import io.polyband.view.window.KeyCount;
import io.polyband.view.window.KeyCounter;
import io.polyband.view.window.SlidingWindows;
import io.polyband.view.window.StateMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiConsumer;

/** Goes through the windows of recorded events with the counter that the job uses. */
final class RecordedWindows {
    private final SlidingWindows windows;
    private final NavigableMap<Long, List<String>> events;
    private final Map<String, KeyCounter> counters = new HashMap<>();

    RecordedWindows(SlidingWindows windows, Recording recording) {
        this.windows = windows;
        events = recording.events();
    }

    /** Gives each window's end and counts, from the first window that holds an event to the last. */
    void forEach(BiConsumer<Long, List<KeyCount>> action) {
        if (events.isEmpty()) {
            return;
        }
        long counted = Long.MIN_VALUE;
        long end = windows.endAfter(events.firstKey());
        long stop = windows.exitOf(events.lastKey());
        while (end < stop) {
            events.subMap(counted, end).forEach((time, keys) -> keys.forEach(key -> count(key, time)));
            counted = end;
            List<KeyCount> counts = close(end);
            action.accept(end, counts);
            Long next = events.ceilingKey(end);
            end = windows.following(end, counts.isEmpty(), next == null ? stop : windows.endAfter(next));
        }
    }

    private void count(String key, long time) {
        counters.computeIfAbsent(key, k -> new KeyCounter(windows, StateMap.inMemory()))
                .add(time, 1, Long.MIN_VALUE);
    }

    private List<KeyCount> close(long end) {
        List<KeyCount> counts = new ArrayList<>();
        counters.entrySet().removeIf(counter -> {
            KeyCount count = counter.getValue().close(counter.getKey(), end);
            if (count != null) {
                counts.add(count);
            }
            return count == null;
        });
        return counts;
    }
}
