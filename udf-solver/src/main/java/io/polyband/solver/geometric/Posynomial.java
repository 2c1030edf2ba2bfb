package io.polyband.solver.geometric;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A polynomial with positive coefficients and whole positive powers, over variables numbered from 0. Immutable. */
public final class Posynomial {
    /** The highest degree of a term. */
    public static final int MAX_DEGREE = 32;

    private final double[] coefficients;
    private final int[][] factors;
    private final boolean[] curved;
    private final int degree;

    private Posynomial(List<Double> coefficients, List<int[]> factors) {
        this.coefficients =
                coefficients.stream().mapToDouble(Double::doubleValue).toArray();
        this.factors = factors.toArray(int[][]::new);
        this.degree = factors.stream().mapToInt(term -> term.length).max().orElse(0);
        int[] variables = factors.stream()
                .flatMapToInt(Arrays::stream)
                .distinct()
                .sorted()
                .toArray();
        if (variables.length == 0 || variables[0] != 0 || variables[variables.length - 1] != variables.length - 1) {
            throw new IllegalArgumentException("Variables must be numbered from 0 without gaps");
        }
        this.curved = new boolean[variables.length];
        for (int[] term : factors) {
            for (int variable : term) {
                curved[variable] |= term.length > 1;
            }
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public int variables() {
        return curved.length;
    }

    public boolean isLinear() {
        return degree == 1;
    }

    /** Whether the variable occurs in a term above degree 1. Only then does it need a range. */
    public boolean isCurvedIn(int variable) {
        return curved[variable];
    }

    /** The most that the value can change: {@code P(values + ranges + bands) - P(values + ranges)}. */
    public double drift(double[] values, double[] bands, double[] ranges) {
        return new Drift(this).evaluate(values, bands, ranges);
    }

    int degree() {
        return degree;
    }

    int terms() {
        return coefficients.length;
    }

    double coefficient(int term) {
        return coefficients[term];
    }

    /** The term's variables, each as often as its power. Not to be changed. */
    int[] factors(int term) {
        return factors[term];
    }

    /** Collects terms. */
    public static final class Builder {
        private final List<Double> coefficients = new ArrayList<>();
        private final List<int[]> factors = new ArrayList<>();

        private Builder() {}

        /** Adds a term, naming each variable as often as its power: {@code term(3, 0, 0, 1)} is {@code 3*x0^2*x1}. */
        public Builder term(double coefficient, int... variables) {
            if (!(coefficient > 0 && Double.isFinite(coefficient))) {
                throw new IllegalArgumentException("A coefficient must be finite and positive, but is " + coefficient);
            }
            if (variables.length == 0 || variables.length > MAX_DEGREE) {
                throw new IllegalArgumentException("A term's degree must be from 1 to " + MAX_DEGREE);
            }
            coefficients.add(coefficient);
            factors.add(variables.clone());
            return this;
        }

        public Posynomial build() {
            return new Posynomial(coefficients, factors);
        }
    }
}
