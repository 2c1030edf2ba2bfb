package io.polyband.loop;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Reading;
import io.polyband.filter.Tick;
import io.polyband.query.Query;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Works out the instances of some families from every tick and row, with no bands. Audits hold results against that.
 * Give it ticks in time order. Each time at which anything changes is reported once it is settled. Not thread-safe.
 */
public final class ExactInstances {
    private final LocalLoop loop;

    /** A reading's number is the place of its family among those of the workload. */
    public ExactInstances(Workload workload, Consumer<Reading> readings, LongConsumer settled) {
        loop = LocalLoop.reading(workload.families(), readings, new LocalLoop.Listener() {
            @Override
            public void onSettled(long ts) {
                settled.accept(ts);
            }
        });
    }

    public void accept(Tick tick) {
        loop.accept(tick);
    }

    /** Takes a tick that may not be its item's newest. Whatever reads the item is doubted until its next. */
    public void doubt(Tick tick) {
        loop.accept(tick);
        loop.filter().doubt(tick.item(), tick.ts());
    }

    /** Notes, before the first tick, that any item may have had ticks up to a time that will not be seen. */
    public void lose(long until) {
        loop.filter().lose(List.of(0), TickClock.NONE, until);
    }

    /** Settles all before a time. */
    public void moveTo(long ts) {
        loop.moveTo(ts);
    }

    /** Settles the latest time too. Only later ticks may follow. */
    public void settle() {
        loop.finish();
    }

    /** Whether some instance reads an item, or may soon. */
    public boolean reads(String item) {
        return loop.filter().isWatched(item);
    }

    /** Hands over each instance as a plain query over the rows that count now, with its family. */
    public void forEachInstance(BiConsumer<Query, Query> action) {
        loop.forEachInstance(action);
    }
}
