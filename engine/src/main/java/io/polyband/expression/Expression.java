package io.polyband.expression;

import java.util.List;

/**
 * A formula as written. Sums and products hold all their operands in one list, so the depth of a tree is that of the
 * formula's parentheses, however many terms it has. A negation is a sum of one subtracted term.
 */
public sealed interface Expression {

    /** A finite number. */
    record Constant(double value) implements Expression {}

    /** The value of an item. */
    record Item(String name) implements Expression {}

    /** Operands added, or subtracted where they are inverted, from left to right. */
    record Sum(List<Operand> terms) implements Expression {}

    /** Operands multiplied, or divided by where they are inverted, from left to right. */
    record Product(List<Operand> factors) implements Expression {}

    /** A constant real power. {@code sqrt(x)} is the power 0.5. */
    record Power(Expression base, double exponent) implements Expression {}

    /** The absolute value. */
    record Abs(Expression argument) implements Expression {}

    /** One term of a sum or factor of a product. */
    record Operand(Expression expression, boolean inverted) {}
}
