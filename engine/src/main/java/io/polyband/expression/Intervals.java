package io.polyband.expression;

/**
 * Interval arithmetic without allocation. Each operation writes its low end to {@code out[at]} and its high end to
 * {@code out[at + 1]}. Ends are rounded outwards, but never across zero, and an exact operation on two points stays a
 * point: {@code sqrt(x + y - z)} is defined when the sum is exactly zero. An end that is not finite means that the
 * operation may be undefined somewhere in its arguments.
 */
final class Intervals {
    /** Twice the relative error of a rounded operation, and enough for {@link Math#pow}. */
    private static final double ROUNDING = 0x1p-51;

    private Intervals() {}

    static void set(double[] out, int at, double low, double high) {
        out[at] = low;
        out[at + 1] = high;
    }

    static void add(double[] out, int at, double aLow, double aHigh, double bLow, double bHigh) {
        double low = aLow + bLow;
        if (aLow == aHigh && bLow == bHigh && low - aLow == bLow && low - bLow == aLow) {
            set(out, at, low, low);
        } else {
            set(out, at, down(low), up(aHigh + bHigh));
        }
    }

    static void multiply(double[] out, int at, double aLow, double aHigh, double bLow, double bHigh) {
        double low = aLow * bLow;
        double high = aHigh * bHigh;
        if (aLow == aHigh && bLow == bHigh && isExactProduct(aLow, bLow, low)) {
            set(out, at, low, low);
        } else if (aLow > 0 && bLow > 0 && low >= Double.MIN_NORMAL) {
            set(out, at, down(low), up(high));
        } else {
            low = Math.min(
                    Math.min(productDown(aLow, bLow), productDown(aLow, bHigh)),
                    Math.min(productDown(aHigh, bLow), productDown(aHigh, bHigh)));
            high = -Math.min(
                    Math.min(productDown(-aLow, bLow), productDown(-aLow, bHigh)),
                    Math.min(productDown(-aHigh, bLow), productDown(-aHigh, bHigh)));
            set(out, at, low, high);
        }
    }

    static void divide(double[] out, int at, double aLow, double aHigh, double bLow, double bHigh) {
        if (!(bLow > 0 || bHigh < 0) || !Double.isFinite(bHigh - bLow)) {
            undefined(out, at);
        } else if (aLow == aHigh && bLow == bHigh && isExactProduct(aLow / bLow, bLow, aLow)) {
            set(out, at, aLow / bLow, aLow / bLow);
        } else if (hasNormalReciprocal(bLow) && hasNormalReciprocal(bHigh)) {
            multiply(out, at, aLow, aHigh, down(1 / bHigh), up(1 / bLow));
        } else if (bLow > 0) {
            set(out, at, quotientDown(aLow, bLow, bHigh), -quotientDown(-aHigh, bLow, bHigh));
        } else {
            set(out, at, quotientDown(-aHigh, -bHigh, -bLow), -quotientDown(aLow, -bHigh, -bLow));
        }
    }

    static void abs(double[] out, int at, double low, double high) {
        set(out, at, Math.max(0, Math.max(low, -high)), Math.max(-low, high));
    }

    /** A test is 1 if it is sure to hold, 0 if it is sure to fail, and else may be either. */
    static void verdict(double[] out, int at, boolean holds, boolean fails) {
        set(out, at, holds ? 1 : 0, fails ? 0 : 1);
    }

    static void power(double[] out, int at, double low, double high, double exponent) {
        boolean whole = exponent == Math.rint(exponent);
        boolean holdsZero = low <= 0 && high >= 0;
        if (!Double.isFinite(high - low) || (!whole && low < 0) || (exponent < 0 && holdsZero)) {
            undefined(out, at);
        } else if (exponent == 0) {
            set(out, at, 1, 1);
        } else if (exponent == 1) {
            set(out, at, low, high);
        } else if (low == high && isExactPower(low, exponent)) {
            set(out, at, power(low, exponent), power(low, exponent));
        } else {
            // A power is monotone on either side of zero, so its extremes lie at the ends or at zero.
            double first = power(low, exponent);
            double last = power(high, exponent);
            boolean neverNegative = low >= 0 || exponent % 2 == 0;
            double least = neverNegative && holdsZero ? 0 : down(Math.min(first, last)) - Double.MIN_VALUE;
            set(out, at, neverNegative ? Math.max(0, least) : least, powerUp(Math.max(first, last), low, high));
        }
    }

    /** A power of a point: NaN where it is undefined. */
    static double power(double base, double exponent) {
        if (exponent == 2) {
            return base * base;
        }
        if (exponent == 0.5) {
            return Math.sqrt(base);
        }
        return Double.isNaN(base) || Double.isNaN(exponent) || (base == 0 && exponent < 0)
                ? Double.NaN
                : Math.pow(base, exponent);
    }

    static double down(double rounded) {
        return rounded - Math.abs(rounded) * ROUNDING;
    }

    static double up(double rounded) {
        return rounded + Math.abs(rounded) * ROUNDING;
    }

    private static double powerUp(double rounded, double low, double high) {
        return low == 0 && high == 0 ? 0 : up(rounded) + Double.MIN_VALUE;
    }

    private static double productDown(double a, double b) {
        double product = a * b;
        if (Math.abs(product) >= Double.MIN_NORMAL || a == 0 || b == 0) {
            return down(product);
        }
        return (a > 0) == (b > 0) && product == 0 ? 0 : Math.nextDown(product);
    }

    /** Beyond these, a reciprocal overflows, or has too few digits to be rounded outwards by a share of itself. */
    private static boolean hasNormalReciprocal(double divisor) {
        return Math.abs(divisor) >= Double.MIN_NORMAL && Math.abs(divisor) <= 1 / Double.MIN_NORMAL;
    }

    /** The least quotient by a positive interval. */
    private static double quotientDown(double a, double bLow, double bHigh) {
        double quotient = a / (a > 0 ? bHigh : bLow);
        if (Math.abs(quotient) >= Double.MIN_NORMAL || a == 0) {
            return down(quotient);
        }
        return a > 0 && quotient == 0 ? 0 : Math.nextDown(quotient);
    }

    private static boolean isExactProduct(double a, double b, double product) {
        return product == 0 ? a == 0 || b == 0 : Math.abs(product) > 0x1p-900 && Math.fma(a, b, -product) == 0;
    }

    private static boolean isExactPower(double base, double exponent) {
        double power = power(base, exponent);
        return base == 1
                || (exponent == 2 && isExactProduct(base, base, power))
                || (exponent == 0.5 && isExactProduct(power, power, base));
    }

    static void undefined(double[] out, int at) {
        set(out, at, Double.NaN, Double.NaN);
    }
}
