package io.polyband.expression;

import java.math.BigInteger;

/** A fraction with a positive denominator: the oracle that never rounds. It is not reduced, so compare it. */
public final class Rational implements Comparable<Rational> {
    static final Rational ZERO = of(0);
    static final Rational ONE = of(1);

    private final BigInteger numerator;
    private final BigInteger denominator;

    private Rational(BigInteger numerator, BigInteger denominator) {
        int twos = numerator.signum() == 0 ? 0 : Math.min(numerator.getLowestSetBit(), denominator.getLowestSetBit());
        this.numerator = numerator.shiftRight(twos);
        this.denominator = numerator.signum() == 0 ? BigInteger.ONE : denominator.shiftRight(twos);
    }

    /** Exactly this double, which must be finite. */
    public static Rational of(double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException(value + " is no fraction");
        }
        int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
        BigInteger digits = BigInteger.valueOf((long) Math.scalb(value, -exponent));
        return new Rational(digits.shiftLeft(Math.max(0, exponent)), BigInteger.ONE.shiftLeft(Math.max(0, -exponent)));
    }

    public Rational plus(Rational other) {
        return new Rational(
                numerator.multiply(other.denominator).add(other.numerator.multiply(denominator)),
                denominator.multiply(other.denominator));
    }

    public Rational minus(Rational other) {
        return plus(other.negate());
    }

    Rational times(Rational other) {
        return new Rational(numerator.multiply(other.numerator), denominator.multiply(other.denominator));
    }

    /** Throws an {@link ArithmeticException} for a divisor of zero. */
    Rational over(Rational other) {
        if (other.signum() == 0) {
            throw new ArithmeticException("division by zero");
        }
        return times(
                new Rational(other.denominator.multiply(BigInteger.valueOf(other.signum())), other.numerator.abs()));
    }

    Rational power(int exponent) {
        return exponent < 0
                ? ONE.over(power(-exponent))
                : new Rational(numerator.pow(exponent), denominator.pow(exponent));
    }

    Rational negate() {
        return new Rational(numerator.negate(), denominator);
    }

    public Rational abs() {
        return new Rational(numerator.abs(), denominator);
    }

    int signum() {
        return numerator.signum();
    }

    boolean isWithin(double low, double high) {
        return compareTo(of(low)) >= 0 && compareTo(of(high)) <= 0;
    }

    @Override
    public int compareTo(Rational other) {
        return numerator.multiply(other.denominator).compareTo(other.numerator.multiply(denominator));
    }
}
