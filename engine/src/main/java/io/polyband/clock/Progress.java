package io.polyband.clock;

import java.io.Serializable;
import java.util.List;

/**
 * How far one reader has come. It travels behind the ticks that it speaks of. A time that is not known is {@link
 * TickClock#NONE}.
 *
 * @param at the reader's wall clock, in epoch milliseconds
 * @param latest the time of its latest tick, even if the wall clock has yet to reach it
 * @param topicSizes how many partitions each topic had, when all that is reported here had been written
 */
public record Progress(long at, long latest, List<Integer> topicSizes, List<Partition> partitions, Loss loss)
        implements Serializable {

    /**
     * One partition's part. Of its ticks, only those count that the wall clock has reached.
     *
     * @param rank see {@link Ranks}
     * @param newest the time of its newest tick
     * @param recent the time of the newest tick since the previous report
     * @param reached how far it has come: to its newest tick, but not beyond the wall time up to which it has been read
     * @param endAt the latest wall time at which it is known to have held nothing that is still unread
     */
    public record Partition(int rank, long lateness, long newest, long recent, long reached, long endAt)
            implements Serializable {}

    /**
     * Ticks that were deleted unread.
     *
     * @param ranks the partitions in which a loss was found since the previous report
     * @param until lost ticks may be as late as this, as far as the ticks after the gaps show
     * @param utmost no tick that was lost in those partitions can be later, by the wall clock
     */
    public record Loss(List<Integer> ranks, long until, long utmost) implements Serializable {
        public static final Loss NONE = new Loss(List.of(), TickClock.NONE, TickClock.NONE);
    }
}
