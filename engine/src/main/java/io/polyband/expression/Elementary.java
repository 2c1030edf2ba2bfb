package io.polyband.expression;

/**
 * Intervals of the functions that come from the JDK's library, in the manner of {@link Intervals}. That library
 * promises each value to one unit in the last place, and {@code atan2} to two, so ends are moved outwards by four.
 */
final class Elementary {
    /** Below π: an interval this short holds at most one peak of a sine, or one pole of a tangent. */
    private static final double SHORT = 3;

    private static final double ABOVE_PI = Math.nextUp(Math.PI);

    private Elementary() {}

    /** A function that only rises or only falls, and whose domain has no gap. */
    static void monotone(double[] out, int at, Operation function, double low, double high) {
        spanning(out, at, function.value(0, low), function.value(0, high));
    }

    static void exp(double[] out, int at, double low, double high) {
        monotone(out, at, Operation.EXP, low, high);
        Intervals.set(out, at, Math.max(0, out[at]), out[at + 1] + Double.MIN_VALUE);
    }

    static void ncdf(double[] out, int at, double low, double high) {
        double least = Normal.distribution(low) * (1 - Normal.ERROR) - Double.MIN_NORMAL;
        double most = Normal.distribution(high) * (1 + Normal.ERROR) + Double.MIN_NORMAL;
        Intervals.set(out, at, Math.max(0, least), Math.min(1, most));
    }

    static void density(double[] out, int at, double low, double high) {
        Intervals.abs(out, at, low, high);
        double least = Normal.density(out[at + 1]) * (1 - Normal.ERROR) - Double.MIN_NORMAL;
        Intervals.set(out, at, Math.max(0, least), Normal.density(out[at]) * (1 + Normal.ERROR) + Double.MIN_NORMAL);
    }

    static void sin(double[] out, int at, double low, double high) {
        spanning(out, at, Math.sin(low), Math.sin(high));
        addPeaks(out, at, high - low, Math.cos(low), Math.cos(high));
    }

    static void cos(double[] out, int at, double low, double high) {
        spanning(out, at, Math.cos(low), Math.cos(high));
        addPeaks(out, at, high - low, -Math.sin(low), -Math.sin(high));
    }

    static void tan(double[] out, int at, double low, double high) {
        if (high - low < SHORT && (Math.cos(low) > 0) == (Math.cos(high) > 0)) {
            monotone(out, at, Operation.TAN, low, high);
        } else {
            Intervals.undefined(out, at);
        }
    }

    /** Whether a box meets the line on which {@code atan2} jumps. There even the sign of a zero decides. */
    static boolean meetsCut(double yLow, double yHigh, double xLow) {
        return yLow <= 0 && yHigh >= 0 && xLow <= 0;
    }

    static void atan2(double[] out, int at, double yLow, double yHigh, double xLow, double xHigh) {
        if (meetsCut(yLow, yHigh, xLow)) {
            Intervals.set(out, at, -ABOVE_PI, ABOVE_PI);
        } else {
            corners(out, at, Operation.ATAN2, yLow, yHigh, xLow, xHigh);
        }
    }

    static void hypot(double[] out, int at, double aLow, double aHigh, double bLow, double bHigh) {
        spanning(
                out,
                at,
                Math.hypot(Math.max(0, Math.max(aLow, -aHigh)), Math.max(0, Math.max(bLow, -bHigh))),
                Math.hypot(Math.max(-aLow, aHigh), Math.max(-bLow, bHigh)));
        out[at] = Math.max(0, out[at]);
    }

    static void power(double[] out, int at, double low, double high, double exponentLow, double exponentHigh) {
        if (exponentLow == exponentHigh) {
            Intervals.power(out, at, low, high, exponentLow);
        } else if (low > 0 || (low == 0 && exponentLow > 0)) {
            corners(out, at, Operation.POWER, low, high, exponentLow, exponentHigh);
            out[at] = Math.max(0, out[at]);
        } else {
            Intervals.undefined(out, at);
        }
    }

    /** A function whose extremes over a box lie at its corners. A value of zero there may have underflowed. */
    private static void corners(
            double[] out, int at, Operation function, double aLow, double aHigh, double bLow, double bHigh) {
        double first = function.value(aLow, bLow);
        double second = function.value(aLow, bHigh);
        double third = function.value(aHigh, bLow);
        double fourth = function.value(aHigh, bHigh);
        spanning(
                out,
                at,
                Math.min(Math.min(first, second), Math.min(third, fourth)),
                Math.max(Math.max(first, second), Math.max(third, fourth)));
        double underflow = aLow == 0 && aHigh == 0 ? 0 : Double.MIN_VALUE;
        Intervals.set(out, at, out[at] - underflow, out[at + 1] + underflow);
    }

    /** A peak lies between two ends whose slopes differ in sign. */
    private static void addPeaks(double[] out, int at, double width, double firstSlope, double lastSlope) {
        boolean top = width >= SHORT || (firstSlope > 0 && lastSlope < 0);
        boolean bottom = width >= SHORT || (firstSlope < 0 && lastSlope > 0);
        Intervals.set(out, at, bottom ? -1 : Math.max(-1, out[at]), top ? 1 : Math.min(1, out[at + 1]));
    }

    private static void spanning(double[] out, int at, double one, double other) {
        double low = Math.min(one, other);
        double high = Math.max(one, other);
        Intervals.set(out, at, low == 0 ? 0 : low - 4 * Math.ulp(low), high == 0 ? 0 : high + 4 * Math.ulp(high));
    }
}
