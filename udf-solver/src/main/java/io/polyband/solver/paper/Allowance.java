package io.polyband.solver.paper;

import io.polyband.expression.Box;
import io.polyband.expression.Slopes;

/** How much of a query's bound its bands may use, by the coordinator's own arithmetic. Scratch space. */
final class Allowance {
    private final Box box = new Box();
    private final Slopes slopes = new Slopes();
    private double rounding;
    private double value;

    /** Starts on an assignment, at its items' present values. */
    void centreOn(Assignment assignment) {
        assignment.surround(box, new double[assignment.size()]);
        slopes.compute(assignment.formula, box);
        // The coordinator rounds outwards, and by more once the values have grown.
        rounding = 4 * (slopes.high() - slopes.low());
        value = slopes.value();
    }

    /** The formula's value at the centre. */
    double value() {
        return value;
    }

    /** What rounding leaves of a bound. Not positive if nothing is left, or the formula is undefined. */
    double usable(double bound) {
        double usable = bound * (1 - 1e-9) - rounding;
        return Double.isFinite(usable) ? usable : 0;
    }

    /**
     * Lets each item move by its reach, and returns the least usable bound there. Bands {@code b} are then safe if the
     * sum of {@code steepest(slot) * b} stays within it, by the mean-value theorem.
     */
    double over(Assignment assignment, double[] reach) {
        assignment.surround(box, reach);
        slopes.compute(assignment.formula, box);
        return Double.isFinite(slopes.high() - slopes.low())
                ? usable(assignment.query.bound().leastOver(slopes.low(), slopes.high()))
                : 0;
    }

    /** The largest magnitude of the derivative by an item, within the last reach. */
    double steepest(int slot) {
        return slopes.steepest(slot);
    }

    /** The factor by which all these bands could grow, or must shrink, to be just safe within the reach. */
    double scaleFor(Assignment assignment, double[] reach, double[] bands) {
        double bound = over(assignment, reach);
        double load = 0;
        for (int slot = 0; slot < bands.length; slot++) {
            load += bands[slot] == 0 ? 0 : steepest(slot) * bands[slot];
        }
        return bound > 0 && load >= 0 ? bound / load : 0;
    }
}
