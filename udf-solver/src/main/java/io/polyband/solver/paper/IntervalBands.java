package io.polyband.solver.paper;

import io.polyband.filter.Band;
import io.polyband.solver.geometric.Objective;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * The paper's trade between refreshes and recomputations, for a formula that is no polynomial. Its constraint
 * {@code P(V + b) - P(V)} is then not the worst case: it gives 0 for {@code x/y} at (2, 2), which can drift by 2.
 *
 * <p>For a given horizon each item's range is its rate times that horizon. Interval arithmetic bounds each derivative
 * over those ranges, which makes the constraint linear and gives the bands in closed form. What remains is a search for
 * the cheapest horizon. Scratch space, not thread-safe.
 */
final class IntervalBands {
    private static final int MAX_STEPS = 24;
    private static final double STRIDE = 4;

    /** No band lasts more than this many horizons, so that an item with no influence yet gets a finite one. */
    private static final double LONGEST_SPAN = 16;

    private final Objective objective;
    private final Allowance allowance = new Allowance();
    private double[] bands = new double[0];
    private double[] reach = new double[0];

    IntervalBands(Objective objective) {
        this.objective = objective;
    }

    void assign(Assignment assignment) {
        bands = new double[assignment.size()];
        reach = new double[assignment.size()];
        allowance.centreOn(assignment);
        double horizon = cheapestHorizon(assignment);
        if (!Double.isFinite(cost(assignment, horizon))) {
            assignment.requireEveryChange();
            return;
        }
        double[] ranges = new double[bands.length];
        Arrays.setAll(ranges, slot -> objective.ranged() ? reach[slot] - bands[slot] : 0);

        // A source beyond its range narrows twice as fast as all would have to if all left theirs together.
        double[] further = Arrays.stream(reach).map(distance -> 2 * distance).toArray();
        double lost = Math.max(0, 1 - allowance.scaleFor(assignment, further, bands));
        assignment.clear();
        for (int slot = 0; slot < bands.length; slot++) {
            double value = assignment.sources[slot].value();
            double safe = reach[slot] - bands[slot];
            double shrink = 2 * lost * bands[slot] / reach[slot];
            assignment.require(slot, new Band(bands[slot], 0, value - safe, value + safe, shrink), ranges[slot]);
        }
    }

    /** Walks downhill in long strides, then in shorter ones. Too long a horizon may leave the formula's domain. */
    private double cheapestHorizon(Assignment assignment) {
        double horizon = firstGuess(assignment);
        double cost = cost(assignment, horizon);
        for (int step = 0; step < MAX_STEPS / 2 && !Double.isFinite(cost); step++) {
            horizon /= STRIDE * STRIDE;
            cost = cost(assignment, horizon);
        }
        for (double stride = STRIDE; stride > 1.2 && Double.isFinite(cost); stride = Math.sqrt(stride)) {
            for (double factor : new double[] {stride, 1 / stride}) {
                for (int step = 0; step < MAX_STEPS; step++) {
                    double next = cost(assignment, horizon * factor);
                    // A gain that small is not worth a range that dwarfs every move.
                    if (!(next < 0.995 * cost)) {
                        break;
                    }
                    horizon *= factor;
                    cost = next;
                }
            }
        }
        return horizon;
    }

    /** The time in which the items, moving together, would use up the bound. */
    private double firstGuess(Assignment assignment) {
        double guess = allowance.scaleFor(assignment, new double[assignment.size()], assignment.rates);
        return guess > 0 && Double.isFinite(guess) ? guess : 1;
    }

    /** Sets the bands and the reach for a horizon, and returns their cost: infinite if there are none. */
    private double cost(Assignment assignment, double horizon) {
        double[] rates = assignment.rates;
        // The box must hold the bands as well as the ranges, so a first pass finds how much room they need.
        Arrays.setAll(reach, slot -> rates[slot] * horizon);
        if (!fit(assignment, slot -> LONGEST_SPAN * rates[slot] * horizon)) {
            return Double.POSITIVE_INFINITY;
        }
        Arrays.setAll(reach, slot -> rates[slot] * horizon + bands[slot]);
        if (!fit(assignment, slot -> bands[slot])) {
            return Double.POSITIVE_INFINITY;
        }
        double cost = objective.mu() * objective.model().exits(horizon);
        for (int slot = 0; slot < bands.length; slot++) {
            cost += objective.model().exits(bands[slot] / rates[slot]);
        }
        return cost;
    }

    /** The closed form of a linear constraint over the present reach, each band cut off at its limit. */
    private boolean fit(Assignment assignment, IntToDoubleFunction limit) {
        double bound = allowance.over(assignment, reach);
        double load = 0;
        for (int slot = 0; slot < bands.length; slot++) {
            double price = allowance.steepest(slot) * assignment.rates[slot];
            load += price == 0 ? 0 : price * objective.model().bestSpan(1, price);
        }
        if (!(bound > 0 && Double.isFinite(load))) {
            return false;
        }
        for (int slot = 0; slot < bands.length; slot++) {
            double price = allowance.steepest(slot) * assignment.rates[slot];
            double span =
                    price == 0 ? Double.POSITIVE_INFINITY : objective.model().bestSpan(1, price) * bound / load;
            bands[slot] = Math.min(span * assignment.rates[slot], limit.applyAsDouble(slot));
        }
        return true;
    }
}
