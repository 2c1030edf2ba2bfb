package io.polyband.delivery;

/**
 * Counts of what the filter has read and said.
 *
 * @param ticks all ticks read, the late and the dropped included
 * @param droppedTicks ticks of items that no query reads and for which there was no room
 */
public record Totals(long ticks, long lateTicks, long droppedTicks, long refreshes, long notices) {
    public static final Totals ZERO = new Totals(0, 0, 0, 0, 0);

    public Totals plus(Totals other) {
        return new Totals(
                ticks + other.ticks,
                lateTicks + other.lateTicks,
                droppedTicks + other.droppedTicks,
                refreshes + other.refreshes,
                notices + other.notices);
    }

    /** The share of the ticks that caused no message to the coordinator. */
    public double savedShare() {
        return ticks == 0 ? 0 : Math.max(0, 1 - (double) (refreshes + notices) / ticks);
    }
}
