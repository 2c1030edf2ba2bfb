package io.polyband.expression;

import io.polyband.expression.Expression.Operand;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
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

    private static final double[] NO_NUMBERS = {};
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
                compiler.numberCount == 0 ? NO_NUMBERS : Arrays.copyOf(compiler.numbers, compiler.numberCount),
                List.of(compiler.slots.keySet().stream().map(String::intern).toArray(String[]::new)),
                shared(compiler.occurrences.stream().mapToInt(Integer::intValue).toArray()));
    }

    /** An equal array that other formulas may hold too. */
    static int[] shared(int[] code) {
        return code.length > LARGEST_SHARED
                ? code
                : SHAPES.updateAndGet(
                        Math.floorMod(Arrays.hashCode(code), SHAPES.length()),
                        known -> Arrays.equals(known, code) ? known : code);
    }

    private int append(Expression expression) {
        if (expression instanceof Expression.Constant constant) {
            return node(Operation.CONSTANT, number(constant.value()));
        }
        if (expression instanceof Expression.Item item) {
            occurrences.add(slots.computeIfAbsent(item.name(), name -> slots.size()));
            return node(Operation.ITEM, occurrences.size() - 1);
        }
        if (expression instanceof Expression.Sum sum) {
            int magnitude = sum(sum.terms());
            return sum.terms().get(0).inverted() ? unary(Operation.NEGATE, Formula.NONE, magnitude) : magnitude;
        }
        if (expression instanceof Expression.Product product) {
            return product(product.factors());
        }
        if (expression instanceof Expression.Call call) {
            return call(call.operation(), call.children());
        }
        if (expression instanceof Expression.Literal literal && literal.kind() == Expression.Literal.Kind.NUMBER) {
            return node(Operation.CONSTANT, number(Double.parseDouble(literal.text())));
        }
        throw new BadInputException(Excerpt.of(expression.text()) + " is no number");
    }

    private int call(Operation operation, List<Expression> arguments) {
        Expression first = arguments.get(0);
        if (operation == Operation.POWER && arguments.get(1).isConstant()) {
            double exponent = arguments.get(1) instanceof Expression.Constant constant
                    ? constant.value()
                    : compile(arguments.get(1)).valueAt(new double[0]);
            if (Double.isFinite(exponent)) {
                return unary(Operation.FIXED_POWER, number(exponent), append(first));
            }
        }
        if (operation == Operation.IF) {
            return binary(operation, test(first), balanced(Operation.BRANCHES, arguments.subList(1, 3)));
        }
        if (operation.operands() == 1) {
            return unary(operation, Formula.NONE, operation == Operation.NOT ? test(first) : append(first));
        }
        return balanced(operation, arguments);
    }

    private int balanced(Operation operation, List<Expression> operands) {
        if (operands.size() == 1) {
            return operation == Operation.AND || operation == Operation.OR
                    ? test(operands.get(0))
                    : append(operands.get(0));
        }
        int half = operands.size() / 2;
        return binary(
                operation,
                balanced(operation, operands.subList(0, half)),
                balanced(operation, operands.subList(half, operands.size())));
    }

    /** The parser lets a name pass for a test, since it may be that of a definition. */
    private int test(Expression test) {
        if (!test.isTest()) {
            throw new BadInputException(Excerpt.of(test.text()) + " is no test; compare it with one of < <= > >= = !=");
        }
        return append(test);
    }

    /** The sum of the terms, negated if the first of them is subtracted. */
    private int sum(List<Operand> terms) {
        if (terms.size() == 1) {
            return append(terms.get(0).expression());
        }
        int split = terms.size() > LONGEST_CHAIN ? terms.size() / 2 : terms.size() - 1;
        boolean sameSign = terms.get(0).inverted() == terms.get(split).inverted();
        return binary(
                sameSign ? Operation.ADD : Operation.SUBTRACT,
                sum(terms.subList(0, split)),
                sum(terms.subList(split, terms.size())));
    }

    private int product(List<Operand> factors) {
        if (factors.size() > LONGEST_PRODUCT) {
            List<Operand> left = factors.subList(0, factors.size() / 2);
            List<Operand> right = factors.subList(factors.size() / 2, factors.size());
            return binary(Operation.MULTIPLY, product(left), product(right));
        }
        boolean reciprocal = factors.get(0).inverted();
        int product =
                append(reciprocal ? new Expression.Constant(1) : factors.get(0).expression());
        for (Operand factor : factors.subList(reciprocal ? 0 : 1, factors.size())) {
            product = binary(
                    factor.inverted() ? Operation.DIVIDE : Operation.MULTIPLY, product, append(factor.expression()));
        }
        return product;
    }

    private int binary(Operation operation, int left, int right) {
        int node = unary(operation, left, right);
        code[left * Formula.STRIDE + 2] = node;
        return node;
    }

    private int unary(Operation operation, int argument, int child) {
        int node = node(operation, argument);
        code[child * Formula.STRIDE + 2] = node;
        return node;
    }

    private int node(Operation operation, int argument) {
        int at = nodeCount * Formula.STRIDE;
        if (at == code.length) {
            code = Arrays.copyOf(code, 2 * at);
        }
        code[at] = operation.ordinal();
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
