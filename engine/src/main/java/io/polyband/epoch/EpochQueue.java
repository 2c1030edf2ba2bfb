package io.polyband.epoch;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Holds records that come from several senders until their epoch is complete. Not thread-safe. */
public final class EpochQueue<T> {
    private final NavigableMap<Long, List<T>> byEpoch = new TreeMap<>();

    public void add(long epoch, T record) {
        byEpoch.computeIfAbsent(epoch, key -> new ArrayList<>()).add(record);
    }

    /** Removes the records of all epochs up to this one, and returns them in order. */
    public List<T> takeUpTo(long epoch) {
        List<T> taken = new ArrayList<>();
        while (!byEpoch.isEmpty() && byEpoch.firstKey() <= epoch) {
            taken.addAll(byEpoch.pollFirstEntry().getValue());
        }
        return taken;
    }
}
