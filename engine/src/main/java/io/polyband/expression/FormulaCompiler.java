package io.polyband.expression;

import io.polyband.expression.Expression.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Lays an expression out as a {@link Formula}. Each method appends a subtree and returns its root. */
final class FormulaCompiler {
    /** A sum of more terms than this is split in halves. */
    private static final int LONGEST_CHAIN = 8;

    /** The same for a product. It is longer, because the order of factors decides whether a product overflows. */
    private static final int LONGEST_PRODUCT = 256;

    /** Recently compiled trees, by hash. Thousands of queries tend to have a few shapes, which then stay in cache. */
    private static final AtomicReferenceArray<int[]> SHAPES = new AtomicReferenceArray<>(251);

    private static final int LARGEST_SHARED = 1_000 * Formula.STRIDE;

    private final Map<String, Integer> slots = new LinkedHashMap<>();
    private final List<Integer> occurrences = new ArrayList<>();
    private int[] code = new int[64 * Formula.STRIDE];
    private int nodeCount;
    private double[] numbers = new double[16];
    private int numberCount;

    private FormulaCompiler() {}

    static Formula compile(Expression expression) {
        FormulaCompiler compiler = new FormulaCompiler();
        compiler.append(expression);
        return new Formula(
                shared(Arrays.copyOf(compiler.code, compiler.nodeCount * Formula.STRIDE)),
                Arrays.copyOf(compiler.numbers, compiler.numberCount),
                compiler.slots.keySet().stream().map(String::intern).toList(),
                compiler.occurrences.stream().mapToInt(Integer::intValue).toArray());
    }

    private static int[] shared(int[] code) {
        return code.length > LARGEST_SHARED
                ? code
                : SHAPES.updateAndGet(
                        Math.floorMod(Arrays.hashCode(code), SHAPES.length()),
                        known -> Arrays.equals(known, code) ? known : code);
    }

    private int append(Expression expression) {
        if (expression instanceof Expression.Constant constant) {
            return node(Formula.CONSTANT, number(constant.value()));
        }
        if (expression instanceof Expression.Item item) {
            occurrences.add(slots.computeIfAbsent(item.name(), name -> slots.size()));
            return node(Formula.ITEM, occurrences.size() - 1);
        }
        if (expression instanceof Expression.Sum sum) {
            int magnitude = sum(sum.terms());
            return sum.terms().get(0).inverted() ? unary(Formula.NEGATE, Formula.NONE, magnitude) : magnitude;
        }
        if (expression instanceof Expression.Product product) {
            return product(product.factors());
        }
        if (expression instanceof Expression.Power power) {
            return unary(Formula.POWER, number(power.exponent()), append(power.base()));
        }
        return unary(Formula.ABS, Formula.NONE, append(((Expression.Abs) expression).argument()));
    }

    /** The sum of the terms, negated if the first of them is subtracted. */
    private int sum(List<Operand> terms) {
        if (terms.size() == 1) {
            return append(terms.get(0).expression());
        }
        int split = terms.size() > LONGEST_CHAIN ? terms.size() / 2 : terms.size() - 1;
        boolean sameSign = terms.get(0).inverted() == terms.get(split).inverted();
        return binary(
                sameSign ? Formula.ADD : Formula.SUBTRACT,
                sum(terms.subList(0, split)),
                sum(terms.subList(split, terms.size())));
    }

    private int product(List<Operand> factors) {
        if (factors.size() > LONGEST_PRODUCT) {
            List<Operand> left = factors.subList(0, factors.size() / 2);
            List<Operand> right = factors.subList(factors.size() / 2, factors.size());
            return binary(Formula.MULTIPLY, product(left), product(right));
        }
        boolean reciprocal = factors.get(0).inverted();
        int product =
                append(reciprocal ? new Expression.Constant(1) : factors.get(0).expression());
        for (Operand factor : factors.subList(reciprocal ? 0 : 1, factors.size())) {
            product =
                    binary(factor.inverted() ? Formula.DIVIDE : Formula.MULTIPLY, product, append(factor.expression()));
        }
        return product;
    }

    private int binary(int operation, int left, int right) {
        int node = unary(operation, left, right);
        code[left * Formula.STRIDE + 2] = node;
        return node;
    }

    private int unary(int operation, int argument, int child) {
        int node = node(operation, argument);
        code[child * Formula.STRIDE + 2] = node;
        return node;
    }

    private int node(int operation, int argument) {
        int at = nodeCount * Formula.STRIDE;
        if (at == code.length) {
            code = Arrays.copyOf(code, 2 * at);
        }
        code[at] = operation;
        code[at + 1] = argument;
        code[at + 2] = Formula.NONE;
        return nodeCount++;
    }

    private int number(double value) {
        if (numberCount == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * numberCount);
        }
        numbers[numberCount] = value;
        return numberCount++;
    }
}
