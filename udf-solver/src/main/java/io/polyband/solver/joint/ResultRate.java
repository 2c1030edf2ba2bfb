package io.polyband.solver.joint;

/**
 * How many results a query publishes at each load. In units of its bound, its value is a walk that jumps at each refresh,
 * and a result stands until that walk has left the room 1 - load. So a slack query publishes about variance / room²
 * results, and a full one about one for each refresh. Narrower bands also make the jumps smaller and more, which is why
 * they save a query of one item nothing.
 */
final class ResultRate {
    /** As for an item's walk, in jumps. It is less here, since jumps are more alike in size than steps are. */
    private static final double OVERSHOOT = 1.1;

    /** Refreshes that share a timestamp make one longer jump. */
    private static final double BUNCHING = 1.05;

    private double variance;
    private double jump;

    /** By what share the jumps grow for each share by which the bands do: 1 for wide bands, and 0 for none. */
    private double elasticity;

    /** Learns from a constraint's gains, and from its items' movement at their ideal bands. */
    void estimate(Constraint constraint) {
        double refreshes = 0;
        double saved = 0;
        variance = 0;
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            PricedItem source = constraint.sources[slot];
            double gain = constraint.gain[slot];
            if (gain > 0 && Double.isFinite(gain)) {
                variance += gain * gain * source.movement.variance();
                refreshes += source.movement.messages(source.idealBand);
                saved += source.movement.saving(source.idealBand) * source.idealBand;
            }
        }
        jump = BUNCHING * Math.sqrt(variance / refreshes);
        elasticity = saved / refreshes / 2;
    }

    /**
     * Moves a query's price towards what one more unit of load would cost in results. A higher price lowers the load, and
     * with it that cost, so the step is the shorter the less room there is: it is Newton's, in logarithms.
     */
    double step(double price, double load, double resultCost) {
        double room = Math.max(0, 1 - load);
        double stay = room * room + OVERSHOOT * room * jump + jump * jump;
        double shortening = 2 * room + OVERSHOOT * jump - (OVERSHOOT * room + 2 * jump) * elasticity * jump / load;
        double cost = resultCost * variance * shortening / (stay * stay);
        double next = price * Math.pow(cost / price, (room + jump) / (room + jump + Math.min(1, load)));
        return Double.isFinite(next) && cost > 0 ? next : 0;
    }
}
