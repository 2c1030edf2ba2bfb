package io.polyband.solver.geometric;

/** How an item is assumed to move, which decides how often it leaves a band. */
public enum Model {
    /** Steadily in one direction: {@code rate / band} refreshes in a unit of time. */
    MONOTONIC(1),
    /** At random: {@code (rate / band)^2} refreshes in a unit of time. */
    RANDOM_WALK(2);

    private final int exponent;

    Model(int exponent) {
        this.exponent = exponent;
    }

    int exponent() {
        return exponent;
    }

    /** How often, in a unit of time, an item leaves an interval whose half-width is {@code span} times its rate. */
    public double exits(double span) {
        return this == MONOTONIC ? 1 / span : 1 / (span * span);
    }

    /** Up to a common factor, the span that minimises {@code weight * exits(span) + price * span}. */
    public double bestSpan(double weight, double price) {
        return this == MONOTONIC ? Math.sqrt(weight / price) : Math.cbrt(weight / price);
    }
}
