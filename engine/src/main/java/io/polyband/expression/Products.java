package io.polyband.expression;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small formula as a sum of terms, each a weight times at most two different items. Portfolios, spreads and most
 * other formulas have this form. A weight is a product of the formula's numbers, and so is rounded.
 */
public final class Products {
    /** In place of a slot: the factor 1. */
    public static final int ONE = -1;

    /** The most nodes in such a formula. It limits the rounding of a weight, and of the sum, to 2^-45 of its size. */
    private static final int LARGEST = 256;

    private static final Set<Operation> ARITHMETIC = EnumSet.range(Operation.ADD, Operation.NEGATE);

    private record Term(double weight, int first, int second) {}

    private final double[] weights;
    private final short[] slots;

    private Products(List<Term> terms) {
        weights = terms.stream().mapToDouble(Term::weight).toArray();
        slots = new short[2 * terms.size()];
        for (int term = 0; term < terms.size(); term++) {
            slots[2 * term] = (short) terms.get(term).first();
            slots[2 * term + 1] = (short) terms.get(term).second();
        }
    }

    /** The formula in this form, or null if it has another. */
    public static @Nullable Products of(Formula formula) {
        List<Term> terms = formula.size() > LARGEST ? null : terms(formula, formula.root());
        return terms == null ? null : new Products(terms);
    }

    /** Whether a product of three numbers like this neither overflows nor underflows. */
    public static boolean isModerate(double number) {
        return number == 0 || (Math.abs(number) > 1e-80 && Math.abs(number) < 1e80);
    }

    public int size() {
        return weights.length;
    }

    public double weight(int term) {
        return weights[term];
    }

    /** The slot of a factor, or {@link #ONE}. The factors of term t have the numbers 2t and 2t + 1. */
    public int slot(int factor) {
        return slots[factor];
    }

    private static @Nullable List<Term> terms(Formula formula, int node) {
        Operation operation = formula.operation(node);
        if (operation == Operation.ITEM) {
            return List.of(new Term(1, formula.slot(node), ONE));
        }
        if (operation == Operation.CONSTANT) {
            return times(constant(1), constant(formula.number(node)));
        }
        if (!ARITHMETIC.contains(operation)) {
            return null;
        }
        List<Term> right = terms(formula, node - 1);
        if (operation == Operation.NEGATE) {
            return times(right, constant(-1));
        }
        if (operation == Operation.ADD || operation == Operation.SUBTRACT) {
            return plus(
                    terms(formula, formula.argument(node)),
                    times(right, constant(operation == Operation.ADD ? 1 : -1)));
        }
        if (operation == Operation.MULTIPLY) {
            return times(terms(formula, formula.argument(node)), right);
        }
        return operation == Operation.DIVIDE && right != null && isNumber(right)
                ? times(
                        terms(formula, formula.argument(node)),
                        constant(1 / right.get(0).weight()))
                : null;
    }

    private static @Nullable List<Term> plus(@Nullable List<Term> left, @Nullable List<Term> right) {
        return left == null || right == null
                ? null
                : Stream.concat(left.stream(), right.stream()).toList();
    }

    /** A sum is multiplied out only by a number, since with an item its interval would grow. */
    private static @Nullable List<Term> times(@Nullable List<Term> left, @Nullable List<Term> right) {
        if (left == null || right == null || !(left.size() + right.size() == 2 || isNumber(left) || isNumber(right))) {
            return null;
        }
        List<Term> products = new ArrayList<>();
        for (Term one : left) {
            for (Term other : right) {
                Term product = times(one, other);
                if (product == null) {
                    return null;
                }
                products.add(product);
            }
        }
        return products;
    }

    private static @Nullable Term times(Term one, Term other) {
        double weight = one.weight() * other.weight();
        if (!isModerate(weight)) {
            return null;
        }
        if (one.first() == ONE || other.first() == ONE) {
            Term items = one.first() == ONE ? other : one;
            return new Term(weight, items.first(), items.second());
        }
        return one.second() == ONE && other.second() == ONE && one.first() != other.first()
                ? new Term(weight, one.first(), other.first())
                : null;
    }

    private static List<Term> constant(double number) {
        return List.of(new Term(number, ONE, ONE));
    }

    private static boolean isNumber(List<Term> terms) {
        return terms.size() == 1 && terms.get(0).first() == ONE;
    }
}
