package io.polyband.expression;

import java.util.Arrays;

/**
 * A formula's value at a point, and an interval that holds its value everywhere in a box around that point. Every
 * node's result is kept, so moving one item costs only the nodes above its occurrences, each once. Any number of moves
 * between two readings cost at most three evaluations of the formula.
 *
 * <p>Not thread-safe.
 */
public final class Enclosure {
    /** The doubles of one node in {@link #nodes}: the low end, the high end and the value at the point. */
    static final int STRIDE = 3;

    private final Formula formula;
    private final double[] nodes;

    /** The nodes evaluated since the last reading. Past the formula's size, moves leave the rest to the next reading. */
    private int evaluated;

    /** Starts with every item unknown. */
    public Enclosure(Formula formula) {
        this.formula = formula;
        nodes = new double[formula.size() * STRIDE];
        Arrays.fill(nodes, Double.NaN);
        evaluateAll(formula, nodes);
    }

    /** Puts an item at {@code value}, with a box from {@code low} to {@code high}. NaN stands for unknown. */
    public void move(int slot, double value, double low, double high) {
        boolean deferred = isDeferred();
        int last = formula.firstLeaf(slot + 1) - 1;
        for (int index = formula.firstLeaf(slot); index <= last; index++) {
            int leaf = formula.leaf(index);
            place(nodes, leaf, value, low, high);
            if (!deferred) {
                // In postorder, an ancestor that comes after the next occurrence is above that too, and waits for it.
                evaluateAbove(leaf, index < last ? formula.leaf(index + 1) : formula.size());
            }
        }
    }

    /** Leaves all evaluation to the next reading, which is cheaper if many items move before it. */
    public void expectAllToMove() {
        evaluated = nodes.length;
    }

    /** Whether the formula has a finite value everywhere in the box. */
    public boolean isDefined() {
        return Double.isFinite(high() - low());
    }

    public double low() {
        return read(0);
    }

    public double high() {
        return read(1);
    }

    /** The value at the point, not finite where the formula is undefined there. */
    public double value() {
        return read(2);
    }

    /** Whether it is undefined because an item that it needs has no value. */
    public boolean lacksAnItem() {
        return Double.isNaN(value()) && lacksAnItem(formula, nodes, formula.root());
    }

    public Formula formula() {
        return formula;
    }

    /** Copies every item's point and box into {@code box}. */
    void copyTo(Box box) {
        box.resize(formula.items().size());
        for (int slot = 0; slot < formula.items().size(); slot++) {
            int at = formula.leaf(formula.firstLeaf(slot)) * STRIDE;
            box.set(slot, nodes[at + 2], nodes[at], nodes[at + 1]);
        }
    }

    private void evaluateAbove(int leaf, int end) {
        for (int node = formula.parent(leaf); node != Formula.NONE && node < end; node = formula.parent(node)) {
            evaluate(formula, nodes, node);
            evaluated++;
        }
    }

    private boolean isDeferred() {
        return evaluated * STRIDE > nodes.length;
    }

    private double read(int offset) {
        if (isDeferred()) {
            evaluateAll(formula, nodes);
        }
        evaluated = 0;
        return nodes[nodes.length - STRIDE + offset];
    }

    static void place(double[] nodes, int leaf, double value, double low, double high) {
        Intervals.set(nodes, leaf * STRIDE, low, high);
        nodes[leaf * STRIDE + 2] = value;
    }

    /** Evaluates every node but the items, which have been placed. */
    static void evaluateAll(Formula formula, double[] nodes) {
        for (int node = 0; node < formula.size(); node++) {
            if (formula.operation(node) == Operation.CONSTANT) {
                place(nodes, node, formula.number(node), formula.number(node), formula.number(node));
            } else if (formula.operation(node) != Operation.ITEM) {
                evaluate(formula, nodes, node);
            }
        }
    }

    private static void evaluate(Formula formula, double[] nodes, int node) {
        Operation operation = formula.operation(node);
        int at = node * STRIDE;
        int left = operation.operands() == 2 ? formula.argument(node) * STRIDE : at - STRIDE;
        double leftLow = nodes[left];
        double leftHigh = nodes[left + 1];
        double low = nodes[at - STRIDE];
        double high = nodes[at - STRIDE + 1];
        // Nearly all nodes are one of these two, and this way they are compiled inline.
        if (operation == Operation.ADD) {
            Intervals.add(nodes, at, leftLow, leftHigh, low, high);
        } else if (operation == Operation.MULTIPLY) {
            Intervals.multiply(nodes, at, leftLow, leftHigh, low, high);
        } else if (operation == Operation.IF
                || operation == Operation.DEFAULT
                || (Double.isFinite(leftHigh - leftLow) && Double.isFinite(high - low))) {
            enclose(formula, nodes, node, leftLow, leftHigh, low, high);
        } else {
            Intervals.undefined(nodes, at);
        }
        nodes[at + 2] = formula.apply(node, nodes, STRIDE, 2);
    }

    private static void enclose(
            Formula formula, double[] nodes, int node, double leftLow, double leftHigh, double low, double high) {
        int at = node * STRIDE;
        Operation operation = formula.operation(node);
        switch (operation) {
            case ITEM, CONSTANT, BRANCHES -> {}
            case ADD -> Intervals.add(nodes, at, leftLow, leftHigh, low, high);
            case SUBTRACT -> Intervals.add(nodes, at, leftLow, leftHigh, -high, -low);
            case MULTIPLY -> Intervals.multiply(nodes, at, leftLow, leftHigh, low, high);
            case DIVIDE -> Intervals.divide(nodes, at, leftLow, leftHigh, low, high);
            case NEGATE -> Intervals.set(nodes, at, -high, -low);
            case POWER -> Elementary.power(nodes, at, leftLow, leftHigh, low, high);
            case FIXED_POWER -> Intervals.power(nodes, at, low, high, formula.number(node));
            case ABS -> Intervals.abs(nodes, at, low, high);
            case EXP -> Elementary.exp(nodes, at, low, high);
            case LN, LOG10, ASIN, ACOS, ATAN -> Elementary.monotone(nodes, at, operation, low, high);
            case SIN -> Elementary.sin(nodes, at, low, high);
            case COS -> Elementary.cos(nodes, at, low, high);
            case TAN -> Elementary.tan(nodes, at, low, high);
            case NCDF -> Elementary.ncdf(nodes, at, low, high);
            case ATAN2 -> Elementary.atan2(nodes, at, leftLow, leftHigh, low, high);
            case HYPOT -> Elementary.hypot(nodes, at, leftLow, leftHigh, low, high);
            case MIN, AND -> Intervals.set(nodes, at, Math.min(leftLow, low), Math.min(leftHigh, high));
            case MAX, OR -> Intervals.set(nodes, at, Math.max(leftLow, low), Math.max(leftHigh, high));
            case LESS -> Intervals.verdict(nodes, at, leftHigh < low, leftLow >= high);
            case AT_MOST -> Intervals.verdict(nodes, at, leftHigh <= low, leftLow > high);
            case EQUAL ->
                Intervals.verdict(nodes, at, leftLow == high && leftHigh == low, leftHigh < low || leftLow > high);
            case NOT -> Intervals.set(nodes, at, 1 - high, 1 - low);
            case DEFAULT -> {
                int taken = lacksAnItem(formula, nodes, formula.argument(node)) ? node - 1 : formula.argument(node);
                span(nodes, at, taken * STRIDE, taken * STRIDE);
            }
            case IF -> {
                if (Double.isNaN(leftLow)) {
                    Intervals.undefined(nodes, at);
                } else {
                    span(
                            nodes,
                            at,
                            formula.branch(node, leftLow == 1) * STRIDE,
                            formula.branch(node, leftHigh == 1) * STRIDE);
                }
            }
        }
    }

    private static void span(double[] nodes, int at, int one, int other) {
        Intervals.set(nodes, at, Math.min(nodes[one], nodes[other]), Math.max(nodes[one + 1], nodes[other + 1]));
    }

    /** Whether a node is sure to be undefined all over the box, since an item that it needs has no value. */
    static boolean lacksAnItem(Formula formula, double[] nodes, int start) {
        int node = start;
        while (Double.isNaN(nodes[node * STRIDE + 2])) {
            Operation operation = formula.operation(node);
            if (operation == Operation.ITEM) {
                return true;
            }
            int left = operation.operands() == 2 ? formula.argument(node) : node - 1;
            if (operation == Operation.DEFAULT) {
                return lacksAnItem(formula, nodes, left) && lacksAnItem(formula, nodes, node - 1);
            } else if (Double.isNaN(nodes[left * STRIDE + 2])) {
                node = left;
            } else if (operation != Operation.IF) {
                node--;
            } else if (nodes[left * STRIDE] == nodes[left * STRIDE + 1]) {
                node = formula.branch(node, nodes[left * STRIDE] == 1);
            } else {
                return false;
            }
        }
        return false;
    }
}
