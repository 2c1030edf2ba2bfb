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
        return switch (random.nextInt(13)) {
            case 9 -> left.function(random);
            case 10 -> left.function(tree(random, depth - 1), random);
            case 11, 12 -> left.choice(tree(random, depth - 1), tree(random, depth - 1), random);
            case 0, 1 -> left.join("+", tree(random, depth - 1), Double::sum);
            case 2 -> left.join("-", tree(random, depth - 1), (x, y) -> x - y);
            case 3, 4 -> left.join("*", tree(random, depth - 1), (x, y) -> x * y);
            case 5 -> left.join("/", tree(random, depth - 1), (x, y) -> x / y);
            case 6 -> left.wrap("(%s^" + exponent + ")", x -> Double.isNaN(x) ? x : Math.pow(x, exponent));
            case 7 -> left.wrap("(-%s)", x -> -x);
            default -> random.nextBoolean() ? left.wrap("abs(%s)", Math::abs) : left.wrap("sqrt(%s)", Math::sqrt);
        };
    }

    private RandomFormula function(Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> wrap("exp(%s/4)", x -> Math.exp(x / 4));
            case 1 -> wrap("ln(%s)", Math::log);
            case 2 -> wrap("log10(%s)", Math::log10);
            case 3 -> wrap("sin(%s)", Math::sin);
            case 4 -> wrap("cos(%s)", Math::cos);
            case 5 -> wrap("tan(%s)", Math::tan);
            case 6 -> wrap("asin(%s/8)", x -> Math.asin(x / 8));
            case 7 -> wrap("acos(%s/8)", x -> Math.acos(x / 8));
            default -> wrap("atan(%s)", Math::atan);
        };
    }

    private RandomFormula function(RandomFormula second, Random random) {
        return switch (random.nextInt(3)) {
            case 0 -> call("atan2", second, Math::atan2);
            case 1 -> call("hypot", second, Math::hypot);
            default ->
                wrap("(%s)", x -> x)
                        .join(
                                "^",
                                item(random).wrap("sin(%s)", Math::sin),
                                (x, y) -> Double.isNaN(x + y) ? Double.NaN : Math.pow(x, y));
        };
    }

    private RandomFormula choice(RandomFormula second, RandomFormula third, Random random) {
        RandomFormula item = item(random);
        return switch (random.nextInt(5)) {
            case 0 -> call("min", second, Math::min);
            case 1 -> call("max", second, Math::max);
            case 2 -> item.call("default", this, (x, y) -> Double.isNaN(x) ? y : x);
            case 3 ->
                new RandomFormula(
                        "if(%s > 1.05, %s, %s)".formatted(text, second.text, third.text),
                        values -> Double.isNaN(at(values))
                                ? Double.NaN
                                : (at(values) > 1.05 ? second : third).at(values));
            default ->
                new RandomFormula(
                        "if(%s <= 2.05 and not(%s < 0.55), %s, 1)".formatted(text, item.text, third.text),
                        values -> Double.isNaN(at(values) + item.at(values))
                                ? Double.NaN
                                : at(values) <= 2.05 && item.at(values) >= 0.55 ? third.at(values) : 1);
        };
    }

    private RandomFormula call(String name, RandomFormula second, DoubleBinaryOperator operation) {
        return new RandomFormula(
                name + "(" + text + ", " + second.text + ")",
                values -> operation.applyAsDouble(at(values), second.at(values)));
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
