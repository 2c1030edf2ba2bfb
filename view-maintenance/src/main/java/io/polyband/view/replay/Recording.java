package io.polyband.view.replay;

import static java.util.Objects.requireNonNull;

import io.polyband.view.field.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Events, and every value that the background service had meanwhile. Both may be added in any order. */
public final class Recording {
    /** The usual name of a recorded background's only field. */
    public static final String FIELD = "value";

    private final NavigableMap<Long, List<String>> events = new TreeMap<>();
    private final Map<String, Series> values = new TreeMap<>();

    private final Map<String, Rhythm> rhythms = new HashMap<>();
    private long start = Long.MAX_VALUE;

    /**
     * How a simulated key was made to change, in milliseconds.
     *
     * @param phase a time at which it was due to change; NaN if it changes at random, with this mean interval
     */
    record Rhythm(double interval, double phase) {}

    private static final class Series {
        private long[] times = new long[4];
        private double[] numbers = new double[4];
        private int size;

        void put(long time, double number) {
            int at = size > 0 && time > times[size - 1] ? -size - 1 : Arrays.binarySearch(times, 0, size, time);
            if (at < 0) {
                at = -at - 1;
                if (size == times.length) {
                    times = Arrays.copyOf(times, 2 * size);
                    numbers = Arrays.copyOf(numbers, 2 * size);
                }
                System.arraycopy(times, at, times, at + 1, size - at);
                System.arraycopy(numbers, at, numbers, at + 1, size - at);
                size++;
            }
            times[at] = time;
            numbers[at] = number;
        }

        double at(long time) {
            return numbers[index(time)];
        }

        /** Since when the value at this time has stood. */
        long since(long time) {
            int at = index(time);
            while (at > 0 && Double.compare(numbers[at - 1], numbers[at]) == 0) {
                at--;
            }
            return times[at];
        }

        private int index(long time) {
            int at = Arrays.binarySearch(times, 0, size, time);
            return at >= 0 ? at : Math.max(0, -at - 2);
        }
    }

    public void addEvent(long time, String key) {
        events.computeIfAbsent(time, t -> new ArrayList<>(1)).add(key);
    }

    /** Of a key's values with the same time, the one added last stands. */
    public void addValue(long time, String key, double value) {
        values.computeIfAbsent(key, k -> new Series()).put(time, value);
        start = Math.min(start, time);
    }

    void setRhythm(String key, Rhythm rhythm) {
        rhythms.put(key, rhythm);
    }

    Rhythm rhythmOf(String key) {
        return requireNonNull(rhythms.get(key));
    }

    /** When the key's value last changed, as of this time. A value from the recording's first instant is of unknown age. */
    OptionalLong changedAt(String key, long time) {
        long since = requireNonNull(values.get(key)).since(time);
        return since == start || since > time ? OptionalLong.empty() : OptionalLong.of(since);
    }

    /** Whether any key with an event has a background value. */
    public boolean joins() {
        return events.values().stream().flatMap(List::stream).anyMatch(values::containsKey);
    }

    NavigableMap<Long, List<String>> events() {
        return events;
    }

    Set<String> backgroundKeys() {
        return values.keySet();
    }

    /** The key's latest value at this time, or its first before that; null if it never has one. */
    @Nullable
    Map<String, Value> fieldsAt(String key, String field, long time) {
        Series series = values.get(key);
        return series == null ? null : Map.of(field, Value.of(series.at(time)));
    }
}
