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

    Formula formula() {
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
            if (formula.operation(node) == Formula.CONSTANT) {
                place(nodes, node, formula.number(node), formula.number(node), formula.number(node));
            } else if (formula.operation(node) != Formula.ITEM) {
                evaluate(formula, nodes, node);
            }
        }
    }

    private static void evaluate(Formula formula, double[] nodes, int node) {
        int at = node * STRIDE;
        int left = formula.argument(node) * STRIDE;
        double low = nodes[at - STRIDE];
        double high = nodes[at - STRIDE + 1];
        switch (formula.operation(node)) {
            case Formula.ADD -> Intervals.add(nodes, at, nodes[left], nodes[left + 1], low, high);
            case Formula.SUBTRACT -> Intervals.add(nodes, at, nodes[left], nodes[left + 1], -high, -low);
            case Formula.MULTIPLY -> Intervals.multiply(nodes, at, nodes[left], nodes[left + 1], low, high);
            case Formula.DIVIDE -> Intervals.divide(nodes, at, nodes[left], nodes[left + 1], low, high);
            case Formula.NEGATE -> Intervals.set(nodes, at, -high, -low);
            case Formula.POWER -> Intervals.power(nodes, at, low, high, formula.number(node));
            default -> Intervals.abs(nodes, at, low, high);
        }
        nodes[at + 2] = formula.apply(node, nodes, STRIDE, 2);
    }
}
