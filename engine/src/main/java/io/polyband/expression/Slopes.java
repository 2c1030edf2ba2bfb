package io.polyband.expression;

import java.util.Arrays;

/**
 * Intervals that hold a formula's value and each of its partial derivatives everywhere in a box, by reverse-mode
 * differentiation in interval arithmetic. One call costs about three evaluations of the formula, however many items it
 * has. At the corner of {@code abs} a derivative is anything from -1 to 1.
 *
 * <p>Scratch space that serves any number of formulas in turn. Not thread-safe.
 */
public final class Slopes {
    private static final int STRIDE = Enclosure.STRIDE;

    /** From here on, every double is even. */
    private static final double ONLY_EVEN = 0x1p53;

    private final double[] factor = new double[2];
    private double[] nodes = new double[0];
    private double[] adjoints = new double[0];
    private double[] slopes = new double[0];
    private int root;

    /** Evaluates the formula and its derivatives over the box. */
    public void compute(Formula formula, Box box) {
        evaluate(formula, box, true);
        Arrays.fill(slopes, 0, 2 * formula.items().size(), 0);
        Intervals.set(adjoints, 2 * root, 1, 1);
        for (int node = root; node >= 0; node--) {
            pushDown(formula, node);
        }
    }

    /** Evaluates the formula alone: over the box, or at its point but still allowing for rounding. */
    void evaluate(Formula formula, Box box, boolean overBox) {
        if (nodes.length < formula.size() * STRIDE) {
            nodes = new double[formula.size() * STRIDE];
            adjoints = new double[formula.size() * 2];
            slopes = new double[formula.size() * 2];
        }
        root = formula.root();
        for (int node = 0; node <= root; node++) {
            if (formula.operation(node) == Formula.ITEM) {
                int slot = formula.slot(node);
                double value = box.value(slot);
                Enclosure.place(nodes, node, value, overBox ? box.low(slot) : value, overBox ? box.high(slot) : value);
            }
        }
        Enclosure.evaluateAll(formula, nodes);
    }

    /** The low end of the formula's value over the box; not finite if it may be undefined there. */
    public double low() {
        return nodes[root * STRIDE];
    }

    public double high() {
        return nodes[root * STRIDE + 1];
    }

    /** The formula's value at the box's point. */
    public double value() {
        return nodes[root * STRIDE + 2];
    }

    public double leastSlope(int slot) {
        return slopes[2 * slot];
    }

    public double greatestSlope(int slot) {
        return slopes[2 * slot + 1];
    }

    /** The largest magnitude of the derivative by an item; not finite if it has no limit in the box. */
    public double steepest(int slot) {
        return Math.max(-leastSlope(slot), greatestSlope(slot));
    }

    /** Applies the chain rule from a node to its children. In a tree, each child has this one parent. */
    private void pushDown(Formula formula, int node) {
        double low = adjoints[2 * node];
        double high = adjoints[2 * node + 1];
        int left = formula.argument(node);
        int right = node - 1;
        switch (formula.operation(node)) {
            case Formula.ITEM -> {
                int slot = formula.slot(node);
                Intervals.add(slopes, 2 * slot, leastSlope(slot), greatestSlope(slot), low, high);
            }
            case Formula.CONSTANT -> {}
            case Formula.ADD -> {
                Intervals.set(adjoints, 2 * left, low, high);
                Intervals.set(adjoints, 2 * right, low, high);
            }
            case Formula.SUBTRACT -> {
                Intervals.set(adjoints, 2 * left, low, high);
                Intervals.set(adjoints, 2 * right, -high, -low);
            }
            case Formula.MULTIPLY -> {
                Intervals.multiply(adjoints, 2 * left, low, high, lowOf(right), highOf(right));
                Intervals.multiply(adjoints, 2 * right, low, high, lowOf(left), highOf(left));
            }
            case Formula.DIVIDE -> {
                Intervals.divide(adjoints, 2 * left, low, high, lowOf(right), highOf(right));
                Intervals.multiply(
                        adjoints, 2 * right, adjoints[2 * left], adjoints[2 * left + 1], -highOf(node), -lowOf(node));
            }
            case Formula.NEGATE -> Intervals.set(adjoints, 2 * right, -high, -low);
            case Formula.POWER -> {
                powerSlope(lowOf(right), highOf(right), formula.number(node));
                Intervals.multiply(adjoints, 2 * right, low, high, factor[0], factor[1]);
            }
            default ->
                Intervals.multiply(
                        adjoints, 2 * right, low, high, lowOf(right) > 0 ? 1 : -1, highOf(right) < 0 ? -1 : 1);
        }
    }

    private void powerSlope(double low, double high, double exponent) {
        if (exponent == 0) {
            Intervals.set(factor, 0, 0, 0);
            return;
        }
        if (Math.abs(exponent) >= ONLY_EVEN) {
            // Subtracting 1 would round to an even number, and lose the slope's sign.
            Intervals.power(factor, 0, low, high, exponent);
            Intervals.divide(factor, 0, factor[0], factor[1], low, high);
            Intervals.multiply(factor, 0, factor[0], factor[1], exponent, exponent);
            return;
        }
        // Unless the exponent is whole, subtracting 1 may round, which the logarithm of the base magnifies.
        double allowance = exponent == Math.rint(exponent) ? 0 : 1e-12 * Math.abs(exponent);
        Intervals.power(factor, 0, low, high, exponent - 1);
        Intervals.multiply(factor, 0, factor[0], factor[1], exponent - allowance, exponent + allowance);
    }

    private double lowOf(int node) {
        return nodes[node * STRIDE];
    }

    private double highOf(int node) {
        return nodes[node * STRIDE + 1];
    }
}
