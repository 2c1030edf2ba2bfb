package io.polyband.delivery;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Result;

/**
 * Where a job stood at the end of an epoch.
 *
 * @param time no later result is at or before this time, or {@link TickClock#NONE}
 * @param resting whether all input is idle, and every tick read has taken effect
 */
public record Standing(long run, long time, boolean resting, Totals totals) {
    public static final Standing NONE = new Standing(Result.NO_RUN, TickClock.NONE, false, Totals.ZERO);
}
