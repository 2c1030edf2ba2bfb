package io.polyband.clock;

import java.io.Serializable;
import java.util.List;

/**
 * What a reader needs to know of the clock to pause the partitions that run ahead of it.
 *
 * @param started whether ticks may be read at all
 * @param idle the ranks of the partitions that the clock takes for idle. The clock moves only as long as they are found
 *     empty again and again, so they are never paused.
 */
public record Pacing(boolean started, long time, List<Integer> idle) implements Serializable {
    public static final Pacing NONE = new Pacing(false, TickClock.NONE, List.of());
}
