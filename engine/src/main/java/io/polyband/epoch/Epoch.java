package io.polyband.epoch;

import io.polyband.clock.TickClock;

/**
 * One move of the clock, which may be by nothing. Its changes of queries take effect at {@code from}, and then all up to
 * {@code time} is closed.
 *
 * @param number rises with each epoch of a run, and is about the wall time at which it was cut
 * @param from one millisecond after the previous epoch's time
 * @param time the clock, or {@link TickClock#NONE} before the first tick
 * @param resting whether all input is idle, and the clock has come to the newest tick
 * @param opening whether it only brings the queries with which the run starts
 */
public record Epoch(long number, long run, long from, long time, boolean resting, boolean opening) {

    /**
     * The latest time of which results may be published. New queries, late ticks and tighter bands take effect just after
     * the clock. A resting clock will not pass them, so that one millisecond is published early, and perhaps again.
     */
    public long horizon() {
        return resting && time != TickClock.NONE ? time + 1 : time;
    }
}
