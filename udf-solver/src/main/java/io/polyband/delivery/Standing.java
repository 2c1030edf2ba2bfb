package io.polyband.delivery;

import io.polyband.clock.TickClock;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.Totals;

/**
 * Where the timeline stood at one moment. It travels behind the results that it speaks of.
 *
 * @param pulse rises with each standing of a run
 * @param time no later result is at or before this time, or {@link io.polyband.clock.TickClock#NONE}
 * @param resting whether all input is idle, and every tick read has taken effect
 */
public record Standing(long run, long pulse, long time, boolean resting, Totals totals) {
    public static final Standing NONE = new Standing(LaneReport.NOT_STARTED, 0, TickClock.NONE, false, Totals.ZERO);

    /** Whether nothing has happened between the two. */
    public boolean isLevelWith(Standing other) {
        return run == other.run && time == other.time && resting == other.resting && totals.equals(other.totals);
    }
}
