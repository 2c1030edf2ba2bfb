package io.polyband.delivery;

/**
 * Counts of what the filter has read and said.
 *
 * @param ticks all ticks read, the late and the unused included
 * @param droppedTicks unused ticks for which there was no room
 * @param unusedTicks ticks of items that no query read when they came
 */
public record Totals(long ticks, long lateTicks, long droppedTicks, long refreshes, long notices, long unusedTicks) {
    public static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0);

    public Totals plus(Totals other) {
        return new Totals(
                ticks + other.ticks,
                lateTicks + other.lateTicks,
                droppedTicks + other.droppedTicks,
                refreshes + other.refreshes,
                notices + other.notices,
                unusedTicks + other.unusedTicks);
    }

    /** The ticks of items that some query reads. */
    public long usedTicks() {
        return ticks - unusedTicks;
    }

    /** The share of the used ticks that caused no message to the coordinator. */
    public double savedShare() {
        return usedTicks() == 0 ? 0 : Math.max(0, 1 - (double) (refreshes + notices) / usedTicks());
    }
}
