package io.polyband.expression;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A formula as written. Sums and products hold all their operands in one list, so the depth of a tree is that of the
 * formula's parentheses, however many terms it has. A negation is a sum of one subtracted term.
 */
public sealed interface Expression {

    /** A finite number. */
    record Constant(double value) implements Expression {}

    /** The value of an item. In a family, the name may have placeholders. */
    record Item(String name) implements Expression {}

    /** In a family, the number in a row's cell. */
    record Column(String name) implements Expression {}

    /** In a view's condition, a value exactly as it was spelled. */
    record Literal(Literal.Kind kind, String text) implements Expression {
        /** What a literal stands for. */
        public enum Kind {
            NUMBER,
            TEXT,
            FLAG
        }
    }

    /** Operands added, or subtracted where they are inverted, from left to right. */
    record Sum(List<Operand> terms) implements Expression {
        @Override
        public List<Expression> children() {
            return terms.stream().map(Operand::expression).toList();
        }

        @Override
        public Expression map(UnaryOperator<Expression> change) {
            return new Sum(Operand.map(terms, change));
        }
    }

    /** Operands multiplied, or divided by where they are inverted, from left to right. */
    record Product(List<Operand> factors) implements Expression {
        @Override
        public List<Expression> children() {
            return factors.stream().map(Operand::expression).toList();
        }

        @Override
        public Expression map(UnaryOperator<Expression> change) {
            return new Product(Operand.map(factors, change));
        }
    }

    /** A function, a power or a test. {@code sqrt(x)} is the power 0.5, and {@code a > b} is {@code b < a}. */
    record Call(Operation operation, List<Expression> children) implements Expression {
        public Call(Operation operation, Expression... arguments) {
            this(operation, List.of(arguments));
        }

        @Override
        public Expression map(UnaryOperator<Expression> change) {
            return new Call(operation, children.stream().map(change).toList());
        }
    }

    /** In a family, one figure over an instance's rows. {@code count()} is the sum of 1. */
    record Aggregate(Aggregate.Kind kind, Expression term) implements Expression {
        /** How the rows' terms are combined. */
        public enum Kind {
            SUM,
            AVG,
            MIN,
            MAX
        }

        @Override
        public List<Expression> children() {
            return List.of(term);
        }

        @Override
        public Expression map(UnaryOperator<Expression> change) {
            return new Aggregate(kind, change.apply(term));
        }
    }

    /** One term of a sum or factor of a product. */
    record Operand(Expression expression, boolean inverted) {
        private static List<Operand> map(List<Operand> operands, UnaryOperator<Expression> change) {
            List<Operand> changed = new ArrayList<>(operands.size());
            for (Operand operand : operands) {
                changed.add(new Operand(change.apply(operand.expression), operand.inverted));
            }
            return changed;
        }
    }

    static Expression difference(Expression left, Expression right) {
        return new Sum(List.of(new Operand(left, false), new Operand(right, true)));
    }

    static Expression negation(Expression negated) {
        return new Sum(List.of(new Operand(negated, true)));
    }

    default List<Expression> children() {
        return List.of();
    }

    /** The same node over changed children. */
    default Expression map(UnaryOperator<Expression> change) {
        return this;
    }

    /** Whether this node or any below it passes a test. They are tried from left to right, parents first. */
    default boolean contains(Predicate<Expression> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expression child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** The distinct nodes of one type, from left to right. */
    default <T extends Expression> Set<T> all(Class<T> type) {
        Set<T> found = new LinkedHashSet<>();
        contains(node -> {
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            return false;
        });
        return found;
    }

    /** Whether it is made of numbers alone. */
    default boolean isConstant() {
        return !contains(node -> node instanceof Item || node instanceof Column || node instanceof Aggregate);
    }

    /** Whether its value is 1 for yes and 0 for no. */
    default boolean isTest() {
        return this instanceof Call call && call.operation().isTest();
    }

    /** Text that {@link Parser#parsePrinted} reads back as a formula with the same value. */
    default String text() {
        return Printer.print(this);
    }
}
