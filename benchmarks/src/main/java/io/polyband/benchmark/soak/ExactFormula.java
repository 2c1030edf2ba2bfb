package io.polyband.benchmark.soak;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A random formula, as text for the job and as a function on exact fractions that shares no code with it. */
record ExactFormula(String text, Set<String> items, Function<Map<String, Fraction>, @Nullable Fraction> function) {

    /** A numerator and a positive denominator. Formulas are small, so nothing is cancelled. */
    record Fraction(BigInteger above, BigInteger below) {
        static Fraction of(double number) {
            int exponent = number == 0 ? 0 : Math.getExponent(number) - 52;
            BigInteger digits = BigInteger.valueOf((long) Math.scalb(number, -exponent));
            return new Fraction(
                    digits.shiftLeft(Math.max(0, exponent)), BigInteger.ONE.shiftLeft(Math.max(0, -exponent)));
        }

        Fraction plus(Fraction other) {
            return new Fraction(
                    above.multiply(other.below).add(other.above.multiply(below)), below.multiply(other.below));
        }

        Fraction minus(Fraction other) {
            return plus(new Fraction(other.above.negate(), other.below));
        }

        Fraction times(Fraction other) {
            return new Fraction(above.multiply(other.above), below.multiply(other.below));
        }

        @Nullable
        Fraction over(Fraction other) {
            return other.above.signum() == 0
                    ? null
                    : times(new Fraction(
                            other.above.signum() < 0 ? other.below.negate() : other.below, other.above.abs()));
        }

        Fraction abs() {
            return new Fraction(above.abs(), below);
        }

        boolean isAbove(Fraction other) {
            return above.multiply(other.below).compareTo(other.above.multiply(below)) > 0;
        }
    }

    static ExactFormula draw(List<String> items, int leaves, Dice dice) {
        if (leaves == 1) {
            String item = dice.oneOf(items);
            return new ExactFormula(item, Set.of(item), values -> values.get(item));
        }
        int onTheLeft = (int) dice.between(1, leaves - 1);
        ExactFormula left = draw(items, onTheLeft, dice);
        ExactFormula right = draw(items, leaves - onTheLeft, dice);
        return switch (dice.pick('+', '+', '-', '*', '*', '/', '|')) {
            case '+' -> left.with("(%s + %s)", right, Fraction::plus);
            case '-' ->
                left.with(
                        "(%s - 0.3*%s)",
                        right, (a, b) -> a.minus(Fraction.of(0.3).times(b)));
            case '*' -> left.with("(%s * %s)", right, Fraction::times);
            case '/' -> left.with("(%s / %s)", right, Fraction::over);
            default -> left.with("abs(%s - %s)", right, (a, b) -> a.minus(b).abs());
        };
    }

    private ExactFormula with(
            String form, ExactFormula right, BiFunction<Fraction, Fraction, @Nullable Fraction> operation) {
        Set<String> both = new TreeSet<>(items);
        both.addAll(right.items);
        return new ExactFormula(form.formatted(text, right.text), both, values -> {
            Fraction a = function.apply(values);
            Fraction b = right.function.apply(values);
            return a == null || b == null ? null : operation.apply(a, b);
        });
    }
}
