package io.polyband.cli.snapshot;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;
import io.polyband.record.Stats;

/**
 * A time up to which a run's results are complete.
 *
 * @param resting whether the clock has rested there, so that the next millisecond has been published too
 */
public record Moment(long run, long time, boolean resting) {
    /** Before every result. */
    public static final Moment NONE = new Moment(Result.NO_RUN, TickClock.NONE, false);

    /** How far the job has come, after these statistics. Those of a replaced run, or without a time, change nothing. */
    public Moment after(Stats stats) {
        return stats.time() == TickClock.NONE || (stats.run() != Result.NO_RUN && stats.run() < run)
                ? this
                : new Moment(
                        stats.run(),
                        stats.time(),
                        stats.resting() || (resting && stats.run() == run && stats.time() == time));
    }

    /** A later run goes back to its checkpoint, and has yet to say how far it has come from there. */
    boolean covers(Result result, long more) {
        return (run == Result.NO_RUN || result.run() <= run) && result.ts() <= time + more;
    }
}
