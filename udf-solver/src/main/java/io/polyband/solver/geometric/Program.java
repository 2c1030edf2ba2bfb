package io.polyband.solver.geometric;

import java.util.Arrays;
import java.util.List;

/**
 * Choose one band for each item, and for each constraint one range for each of its items, so that every constraint
 * holds at the least cost. With one constraint this is the paper's Optimal Refresh or Dual DAB; with several, its All At
 * Once. Immutable.
 */
public final class Program {
    /** A rate of 0 has no optimum, so such an item counts as this much slower than the slowest that moves. */
    private static final double STILL = 1e-9;

    private final Objective objective;
    private final double[] values;
    private final double[] rates;
    private final List<DriftLimit> constraints;

    /**
     * States a program.
     *
     * @param values each item's value; only its magnitude counts, since drift is worst away from zero
     * @param rates how far each item moves in a unit of time
     */
    public Program(Objective objective, double[] values, double[] rates, List<DriftLimit> constraints) {
        if (values.length != rates.length || constraints.isEmpty()) {
            throw new IllegalArgumentException("A program needs a constraint, and a rate for each value");
        }
        this.objective = objective;
        this.values = new double[values.length];
        this.rates = rates.clone();
        this.constraints = List.copyOf(constraints);
        double slowest = Double.POSITIVE_INFINITY;
        for (int item = 0; item < values.length; item++) {
            if (!(Double.isFinite(values[item]) && Double.isFinite(rates[item]) && rates[item] >= 0)) {
                throw new IllegalArgumentException("Values must be finite, and rates finite and not negative");
            }
            this.values[item] = Math.abs(values[item]);
            slowest = rates[item] > 0 ? Math.min(slowest, rates[item]) : slowest;
        }
        for (int item = 0; item < values.length; item++) {
            if (rates[item] == 0) {
                this.rates[item] = Double.isFinite(slowest) ? STILL * slowest : STILL;
            }
        }
    }

    /** The program of one constraint, whose items are that constraint's variables. */
    Program only(DriftLimit constraint) {
        double[] ownValues = new double[constraint.polynomial().variables()];
        double[] ownRates = new double[ownValues.length];
        Arrays.setAll(ownValues, variable -> values[constraint.item(variable)]);
        Arrays.setAll(ownRates, variable -> rates[constraint.item(variable)]);
        return new Program(
                objective, ownValues, ownRates, List.of(new DriftLimit(constraint.polynomial(), constraint.bound())));
    }

    public Objective objective() {
        return objective;
    }

    public List<DriftLimit> constraints() {
        return constraints;
    }

    public int items() {
        return values.length;
    }

    /** The magnitude of the item's value. */
    public double value(int item) {
        return values[item];
    }

    /** The item's rate, which is always positive. */
    public double rate(int item) {
        return rates[item];
    }
}
