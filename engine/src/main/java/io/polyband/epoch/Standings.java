package io.polyband.epoch;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Counts;
import io.polyband.delivery.Standing;
import io.polyband.delivery.Totals;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Adds up the filter's counts epoch by epoch, and knows up to which standing all results have been delivered. Not thread-safe. */
public final class Standings {
    private final EpochQueue<Epoch> epochs = new EpochQueue<>();
    private final EpochQueue<Counts> counts = new EpochQueue<>();
    private final NavigableMap<Long, Standing> undelivered = new TreeMap<>();
    private Standing current;
    private long deliveredEpoch = Long.MIN_VALUE;

    /** Carries on from the totals of earlier runs. */
    public Standings(Totals saved) {
        current = new Standing(Result.NO_RUN, TickClock.NONE, false, saved);
    }

    public void accept(Epoch epoch) {
        epochs.add(epoch.number(), epoch);
    }

    public void accept(long epoch, Counts more) {
        counts.add(epoch, more);
    }

    /** Hears that every filter subtask has taken the epochs up to this one. */
    public void filtered(long number) {
        for (Epoch epoch : epochs.takeUpTo(number)) {
            Totals totals = current.totals();
            boolean resting = epoch.resting();
            for (Counts more : counts.takeUpTo(epoch.number())) {
                totals = totals.plus(more.totals());
                resting &= !more.busy();
            }
            Standing next = new Standing(epoch.run(), epoch.time(), resting, totals);
            if (!next.equals(current)) {
                current = next;
                undelivered.put(epoch.number(), next);
            }
        }
    }

    /** Hears that the broker has every shard's results up to this epoch. */
    public void delivered(long epoch) {
        deliveredEpoch = epoch;
    }

    /** As of the newest epoch that has been filtered. */
    public Standing current() {
        return current;
    }

    /** As of the newest epoch whose results have all been delivered. */
    public Standing delivered() {
        Map.Entry<Long, Standing> newest = undelivered.floorEntry(deliveredEpoch);
        if (newest == null) {
            return Standing.NONE;
        }
        undelivered.headMap(newest.getKey()).clear();
        return newest.getValue();
    }
}
