package io.polyband.expression;

/** The standard normal distribution, which the JDK lacks. */
final class Normal {
    /** The relative error of both functions is below this, until they underflow. */
    static final double ERROR = 1e-11;

    /** Within this distance of zero the series loses few digits, and beyond it the continued fraction is quick. */
    private static final double SERIES_REACH = 3;

    private static final int FRACTION_TERMS = 60;

    private Normal() {}

    static double density(double x) {
        return Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    }

    static double distribution(double x) {
        if (Math.abs(x) < SERIES_REACH) {
            // 1/2 + density·(x + x³/3 + x⁵/15 + ...), whose terms all have one sign.
            double sum = 0;
            double term = x;
            for (int odd = 3; sum + term != sum; odd += 2) {
                sum += term;
                term *= x * x / odd;
            }
            return 0.5 + density(x) * sum;
        }
        // The tail is density / (x + 1/(x + 2/(x + ...))).
        double fraction = Math.abs(x);
        for (int depth = FRACTION_TERMS; depth > 0; depth--) {
            fraction = Math.abs(x) + depth / fraction;
        }
        double tail = density(x) / fraction;
        return x < 0 ? tail : 1 - tail;
    }
}
