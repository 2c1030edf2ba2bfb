package io.polyband.expression;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** A random formula with whole powers, as text and in exact arithmetic that shares no code with the evaluator. */
public record ExactFormula(String text, BiFunction<Map<String, Double>, String, Tangent> function) {
    private static final int[] EXPONENTS = {2, 3, -1, -2, 0, 1};

    /** A value, and its derivative by one item. */
    public record Tangent(Rational value, Rational slope) {}

    public static ExactFormula next(Random random) {
        return tree(random, 1 + random.nextInt(3));
    }

    /** Throws an {@link ArithmeticException} where the formula is undefined. */
    public Rational at(Map<String, Double> point) {
        return function.apply(point, "").value();
    }

    Rational slopeAt(Map<String, Double> point, String item) {
        return function.apply(point, item).slope();
    }

    private static ExactFormula tree(Random random, int depth) {
        if (depth == 0) {
            return leaf(random);
        }
        ExactFormula left = tree(random, depth - 1);
        ExactFormula right = tree(random, random.nextInt(depth));
        int exponent = EXPONENTS[random.nextInt(EXPONENTS.length)];
        return switch (random.nextInt(7)) {
            case 0 -> left.join("+", right, ExactFormula::sum);
            case 1 -> left.join("-", right, (a, b) -> sum(a, negated(b)));
            case 2 -> left.join("*", right, ExactFormula::product);
            case 3 -> left.join("/", right, (a, b) -> product(a, power(b, -1)));
            case 4 -> left.wrap("(", "^" + exponent + ")", a -> power(a, exponent));
            case 5 -> left.wrap("(-", ")", ExactFormula::negated);
            default -> left.wrap("abs(", ")", a -> a.value().signum() < 0 ? negated(a) : a);
        };
    }

    private static ExactFormula leaf(Random random) {
        if (random.nextInt(5) == 0) {
            double constant = Math.abs(Extremes.next(random));
            return new ExactFormula(
                    new BigDecimal(constant).toString(),
                    (point, by) -> new Tangent(Rational.of(constant), Rational.ZERO));
        }
        String item = RandomFormula.ITEMS.get(random.nextInt(3));
        return new ExactFormula(
                item,
                (point, by) ->
                        new Tangent(Rational.of(point.get(item)), item.equals(by) ? Rational.ONE : Rational.ZERO));
    }

    private static Tangent sum(Tangent a, Tangent b) {
        return new Tangent(a.value().plus(b.value()), a.slope().plus(b.slope()));
    }

    private static Tangent negated(Tangent a) {
        return new Tangent(a.value().negate(), a.slope().negate());
    }

    private static Tangent product(Tangent a, Tangent b) {
        return new Tangent(
                a.value().times(b.value()),
                a.slope().times(b.value()).plus(b.slope().times(a.value())));
    }

    private static Tangent power(Tangent a, int exponent) {
        Rational outer = exponent == 0 ? Rational.ZERO : a.value().power(exponent - 1);
        return new Tangent(
                a.value().power(exponent), Rational.of(exponent).times(outer).times(a.slope()));
    }

    private ExactFormula join(String sign, ExactFormula right, BinaryOperator<Tangent> operation) {
        return new ExactFormula(
                "(" + text + sign + right.text + ")",
                (point, by) -> operation.apply(function.apply(point, by), right.function.apply(point, by)));
    }

    private ExactFormula wrap(String before, String after, UnaryOperator<Tangent> operation) {
        return new ExactFormula(before + text + after, (point, by) -> operation.apply(function.apply(point, by)));
    }
}
