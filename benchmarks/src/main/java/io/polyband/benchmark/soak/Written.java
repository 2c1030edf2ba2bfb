package io.polyband.benchmark.soak;

import io.polyband.filter.Tick;
import io.polyband.filter.TickOutcome;
import io.polyband.table.TableRow;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A tick on the made-up broker, and what became of it in the newest run that read it. */
final class Written {
    /** Which of an item's ticks is its value. */
    static final Comparator<Written> PRECEDENCE = Comparator.<Written>comparingLong(written -> written.tick.ts())
            .thenComparingInt(written -> written.rank)
            .thenComparingLong(written -> written.number);

    final Tick tick;

    /** If it is a record of the table. */
    final @Nullable TableRow row;

    final int rank;
    final long number;
    final long stamp;

    /** Whether it came within its lateness, so that nothing may make it late. */
    final boolean punctual;

    /** From when results must reflect it. */
    long countsFrom;

    Written(Tick tick, @Nullable TableRow row, int rank, long number, long stamp, boolean punctual) {
        this.tick = tick;
        this.row = row;
        this.rank = rank;
        this.number = number;
        this.stamp = stamp;
        this.punctual = punctual;
        unread();
    }

    /** Until the run reads it, only a punctual tick counts. Another may be late in this run, though it was not in the last. */
    void unread() {
        countsFrom = punctual ? tick.ts() : Long.MAX_VALUE;
    }

    /** Makes it no tick at all, since it was gone before a run without state could read it. */
    void precedeStart() {
        countsFrom = Long.MAX_VALUE;
    }

    @Override
    public String toString() {
        return "%s in partition %d from %d".formatted(row == null ? tick : row.cells(), rank, countsFrom);
    }

    /** Notes what a lane whose clock stood at {@code clock} made of it. */
    void met(TickOutcome outcome, long clock) {
        if (punctual && tick.ts() <= clock) {
            throw new Broken(tick + " came within its lateness, and the clock was already at " + clock);
        }
        countsFrom = outcome == TickOutcome.TOO_FAR_BEHIND ? Long.MAX_VALUE : Math.max(tick.ts(), clock + 1);
    }
}
