package io.polyband.solver.geometric;

import java.util.Arrays;

/** Bands and ranges that meet every constraint of a program. Immutable. */
public final class Solution {
    private final Program program;
    private final double[] spans;
    private final double[] horizons;

    /**
     * Takes ownership of the arrays.
     *
     * @param spans each item's band divided by its rate; infinite for an item that no constraint reads
     * @param horizons for each constraint, the least of its ranges divided by their rates; ignored if it has none
     */
    Solution(Program program, double[] spans, double[] horizons) {
        this.program = program;
        this.spans = spans;
        this.horizons = horizons;
    }

    /** The item's band: infinite if no constraint reads it. */
    public double band(int item) {
        return spans[item] * program.rate(item);
    }

    /** The band of the item that a variable of a constraint stands for. */
    public double band(int constraint, int variable) {
        return band(program.constraints().get(constraint).item(variable));
    }

    /**
     * For each variable of a constraint, how much band it must give up for each unit that it moves beyond its range, if
     * the bound is to hold with the other bands unchanged. Exact for products of two items.
     */
    public double[] narrowing(int constraint) {
        DriftLimit query = program.constraints().get(constraint);
        double[] values = new double[query.polynomial().variables()];
        double[] bands = new double[values.length];
        double[] ranges = new double[values.length];
        for (int variable = 0; variable < values.length; variable++) {
            values[variable] = program.value(query.item(variable));
            bands[variable] = band(constraint, variable);
            ranges[variable] = query.polynomial().isCurvedIn(variable) ? range(constraint, variable) : 0;
        }
        Drift drift = new Drift(query.polynomial());
        drift.evaluate(values, bands, ranges);
        double[] narrowing = new double[values.length];
        Arrays.setAll(narrowing, variable -> drift.byRange(variable) / drift.byBand(variable));
        return narrowing;
    }

    /**
     * How far a variable of a constraint may move before the bands must be recomputed. This is infinite for a variable
     * that occurs only linearly, and otherwise 0 if the objective has no ranges.
     */
    public double range(int constraint, int variable) {
        DriftLimit query = program.constraints().get(constraint);
        if (!query.polynomial().isCurvedIn(variable)) {
            return Double.POSITIVE_INFINITY;
        }
        int item = query.item(variable);
        return program.objective().ranged() ? Math.max(spans[item], horizons[constraint]) * program.rate(item) : 0;
    }

    /** How often, in a unit of time, one of the constraint's ranges is expected to be left. */
    public double recomputeRate(int constraint) {
        boolean hasRanges = program.objective().ranged()
                && !program.constraints().get(constraint).polynomial().isLinear();
        return hasRanges ? program.objective().model().exits(horizons[constraint]) : 0;
    }

    double span(int item) {
        return spans[item];
    }

    double horizon(int constraint) {
        return horizons[constraint];
    }

    /** Expected refreshes plus mu times expected recomputations, in a unit of time. */
    public double cost() {
        double cost =
                Arrays.stream(spans).map(program.objective().model()::exits).sum();
        for (int constraint = 0; constraint < horizons.length; constraint++) {
            cost += program.objective().mu() * recomputeRate(constraint);
        }
        return cost;
    }
}
