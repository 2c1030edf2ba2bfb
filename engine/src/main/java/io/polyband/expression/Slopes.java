package io.polyband.expression;

import java.util.Arrays;

/**
 * Intervals that hold a formula's value and each of its partial derivatives everywhere in a box, by reverse-mode
 * differentiation in interval arithmetic. One call costs about three evaluations of the formula, however many items it
 * has. At the corner of {@code abs} a derivative is anything from -1 to 1. Where the value may jump, as at a
 * test that the box leaves open, it is not finite.
 *
 * <p>Scratch space that serves any number of formulas in turn. Not thread-safe.
 */
public final class Slopes {
    private static final int STRIDE = Enclosure.STRIDE;

    /** From here on, every double is even. */
    private static final double ONLY_EVEN = 0x1p53;

    private static final double LOG10_OF_E = 0.4342944819032518;

    private final double[] factor = new double[2];
    private double[] nodes = new double[0];
    private double[] adjoints = new double[0];
    private double[] slopes = new double[0];
    private int root;
    private final boolean wary;

    public Slopes() {
        this(false);
    }

    /** If it is wary, it takes every argument of {@code min} and {@code max} for one that may win. */
    public Slopes(boolean wary) {
        this.wary = wary;
    }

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
            if (formula.operation(node) == Operation.ITEM) {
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
        Operation operation = formula.operation(node);
        if (low == 0 && high == 0 && operation != Operation.BRANCHES) {
            // Nothing below matters, even if it is undefined.
            ignoreChildren(formula, node);
            return;
        }
        switch (operation) {
            case ITEM -> {
                int slot = formula.slot(node);
                Intervals.add(slopes, 2 * slot, leastSlope(slot), greatestSlope(slot), low, high);
            }
            case CONSTANT, BRANCHES -> {}
            case ADD -> {
                Intervals.set(adjoints, 2 * left, low, high);
                Intervals.set(adjoints, 2 * right, low, high);
            }
            case SUBTRACT -> {
                Intervals.set(adjoints, 2 * left, low, high);
                Intervals.set(adjoints, 2 * right, -high, -low);
            }
            case MULTIPLY -> {
                Intervals.multiply(adjoints, 2 * left, low, high, lowOf(right), highOf(right));
                Intervals.multiply(adjoints, 2 * right, low, high, lowOf(left), highOf(left));
            }
            case DIVIDE -> {
                Intervals.divide(adjoints, 2 * left, low, high, lowOf(right), highOf(right));
                Intervals.multiply(
                        adjoints, 2 * right, adjoints[2 * left], adjoints[2 * left + 1], -highOf(node), -lowOf(node));
            }
            case NEGATE -> Intervals.set(adjoints, 2 * right, -high, -low);
            case FIXED_POWER -> {
                powerSlope(lowOf(right), highOf(right), formula.number(node));
                chain(node, right, factor[0], factor[1]);
            }
            case POWER -> {
                // By the base it is exponent·base^(exponent - 1), and by the exponent it is value·ln(base).
                Intervals.add(factor, 0, lowOf(right), highOf(right), -1, -1);
                Elementary.power(factor, 0, lowOf(left), highOf(left), factor[0], factor[1]);
                Intervals.multiply(factor, 0, factor[0], factor[1], lowOf(right), highOf(right));
                chain(node, left, factor[0], factor[1]);
                Elementary.monotone(factor, 0, Operation.LN, lowOf(left), highOf(left));
                Intervals.multiply(factor, 0, factor[0], factor[1], lowOf(node), highOf(node));
                chain(node, right, factor[0], factor[1]);
            }
            case ABS -> chain(node, right, lowOf(right) > 0 ? 1 : -1, highOf(right) < 0 ? -1 : 1);
            case EXP -> chain(node, right, lowOf(node), highOf(node));
            case LN -> Intervals.divide(adjoints, 2 * right, low, high, lowOf(right), highOf(right));
            case LOG10 -> {
                Intervals.divide(
                        factor, 0, Intervals.down(LOG10_OF_E), Intervals.up(LOG10_OF_E), lowOf(right), highOf(right));
                chain(node, right, factor[0], factor[1]);
            }
            case SIN -> {
                Elementary.cos(factor, 0, lowOf(right), highOf(right));
                chain(node, right, factor[0], factor[1]);
            }
            case COS -> {
                Elementary.sin(factor, 0, lowOf(right), highOf(right));
                chain(node, right, -factor[1], -factor[0]);
            }
            case TAN -> {
                onePlusSquare(node);
                chain(node, right, factor[0], factor[1]);
            }
            case ATAN -> {
                onePlusSquare(right);
                Intervals.divide(adjoints, 2 * right, low, high, factor[0], factor[1]);
            }
            case ASIN, ACOS -> {
                Intervals.power(factor, 0, lowOf(right), highOf(right), 2);
                Intervals.add(factor, 0, 1, 1, -factor[1], -factor[0]);
                Intervals.power(factor, 0, factor[0], factor[1], -0.5);
                boolean rises = operation == Operation.ASIN;
                chain(node, right, rises ? factor[0] : -factor[1], rises ? factor[1] : -factor[0]);
            }
            case NCDF -> {
                Elementary.density(factor, 0, lowOf(right), highOf(right));
                chain(node, right, factor[0], factor[1]);
            }
            case ATAN2 -> pushDownAngle(node, left, right);
            case HYPOT -> {
                pushDownLength(node, left);
                pushDownLength(node, right);
            }
            case MIN ->
                share(node, left, right, !wary && highOf(left) < lowOf(right), !wary && highOf(right) < lowOf(left));
            case MAX ->
                share(node, left, right, !wary && lowOf(left) > highOf(right), !wary && lowOf(right) > highOf(left));
            case DEFAULT -> {
                boolean falls = Enclosure.lacksAnItem(formula, nodes, left);
                share(node, left, right, !falls, falls);
            }
            case LESS, AT_MOST, EQUAL, AND, OR, NOT -> {
                ignoreChildren(formula, node);
                if (lowOf(node) != highOf(node)) {
                    Intervals.undefined(adjoints, 2 * right);
                    Intervals.undefined(adjoints, 2 * (operation == Operation.NOT ? right : left));
                }
            }
            case IF -> {
                Intervals.set(adjoints, 2 * left, 1, 1);
                share(
                        node,
                        formula.branch(node, true),
                        formula.branch(node, false),
                        lowOf(left) == 1,
                        highOf(left) == 0);
            }
        }
    }

    private void chain(int node, int child, double low, double high) {
        Intervals.multiply(adjoints, 2 * child, adjoints[2 * node], adjoints[2 * node + 1], low, high);
    }

    /** The node takes the value of one of two children. If it is not sure which, each may count fully or not at all. */
    private void share(int node, int one, int other, boolean oneWins, boolean otherWins) {
        chain(node, one, oneWins ? 1 : 0, 1);
        chain(node, other, otherWins ? 1 : 0, 1);
        if (oneWins || otherWins) {
            Intervals.set(adjoints, 2 * (oneWins ? other : one), 0, 0);
        }
    }

    private void ignoreChildren(Formula formula, int node) {
        Operation operation = formula.operation(node);
        if (operation.operands() > 0) {
            Intervals.set(adjoints, 2 * (node - 1), 0, 0);
        }
        if (operation.operands() == 2) {
            Intervals.set(adjoints, 2 * formula.argument(node), 0, 0);
        }
        if (operation == Operation.IF) {
            ignoreChildren(formula, node - 1);
        }
    }

    private void pushDownAngle(int node, int y, int x) {
        Elementary.hypot(factor, 0, lowOf(y), highOf(y), lowOf(x), highOf(x));
        Intervals.power(factor, 0, factor[0], factor[1], -2);
        if (Elementary.meetsCut(lowOf(y), highOf(y), lowOf(x))) {
            Intervals.undefined(factor, 0);
        }
        Intervals.multiply(factor, 0, factor[0], factor[1], adjoints[2 * node], adjoints[2 * node + 1]);
        Intervals.multiply(adjoints, 2 * y, factor[0], factor[1], lowOf(x), highOf(x));
        Intervals.multiply(adjoints, 2 * x, factor[0], factor[1], -highOf(y), -lowOf(y));
    }

    /** A side over the length, which lies between -1 and 1 even where the length may be zero. */
    private void pushDownLength(int node, int side) {
        Intervals.divide(factor, 0, lowOf(side), highOf(side), lowOf(node), highOf(node));
        chain(node, side, factor[0] > -1 ? factor[0] : -1, factor[1] < 1 ? factor[1] : 1);
    }

    private void onePlusSquare(int node) {
        Intervals.power(factor, 0, lowOf(node), highOf(node), 2);
        Intervals.add(factor, 0, 1, 1, factor[0], factor[1]);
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
