package io.polyband.expression;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** A random formula as text, and as a function that shares no code with the parser or the evaluator. */
public record RandomFormula(String text, ToDoubleFunction<Map<String, Double>> function) {
    public static final List<String> ITEMS = List.of("a", "b", "c", "d");
    private static final double[] EXPONENTS = {2, 3, -1, -2, 0.5, 1.5, -0.5, 0, 1};

    /** A formula that reads at least one item. */
    public static RandomFormula next(Random random) {
        return item(random)
                .join("+", tree(random, 1 + random.nextInt(3)), Double::sum)
                .orJust(tree(random, 3), random);
    }

    /** The value, or NaN where any part of the formula is undefined. */
    public double at(Map<String, Double> values) {
        double value = function.applyAsDouble(values);
        return Double.isFinite(value) ? value : Double.NaN;
    }

    private RandomFormula orJust(RandomFormula other, Random random) {
        return random.nextBoolean() && other.text.matches(".*\\b[a-d]\\b.*") ? other : this;
    }

    private static RandomFormula tree(Random random, int depth) {
        if (depth == 0) {
            double constant = (1 + random.nextInt(40)) / 10.0;
            return random.nextInt(4) == 0
                    ? new RandomFormula(Double.toString(constant), values -> constant)
                    : item(random);
        }
        RandomFormula left = tree(random, depth - 1);
        double exponent = EXPONENTS[random.nextInt(EXPONENTS.length)];
        return switch (random.nextInt(9)) {
            case 0, 1 -> left.join("+", tree(random, depth - 1), Double::sum);
            case 2 -> left.join("-", tree(random, depth - 1), (x, y) -> x - y);
            case 3, 4 -> left.join("*", tree(random, depth - 1), (x, y) -> x * y);
            case 5 -> left.join("/", tree(random, depth - 1), (x, y) -> x / y);
            case 6 -> left.wrap("(%s^" + exponent + ")", x -> Double.isNaN(x) ? x : Math.pow(x, exponent));
            case 7 -> left.wrap("(-%s)", x -> -x);
            default -> random.nextBoolean() ? left.wrap("abs(%s)", Math::abs) : left.wrap("sqrt(%s)", Math::sqrt);
        };
    }

    private static RandomFormula item(Random random) {
        String item = ITEMS.get(random.nextInt(ITEMS.size()));
        return new RandomFormula(item, values -> values.getOrDefault(item, Double.NaN));
    }

    private RandomFormula join(String sign, RandomFormula right, DoubleBinaryOperator operation) {
        return new RandomFormula(
                "(" + text + " " + sign + " " + right.text + ")",
                values -> operation.applyAsDouble(at(values), right.at(values)));
    }

    private RandomFormula wrap(String pattern, DoubleUnaryOperator operation) {
        return new RandomFormula(pattern.replace("%s", text), values -> operation.applyAsDouble(at(values)));
    }
}
