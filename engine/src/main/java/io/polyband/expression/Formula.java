package io.polyband.expression;

import java.util.Arrays;
import java.util.List;

/**
 * An expression compiled to a flat binary tree. Nodes are numbered in postorder, so children come before their parent,
 * a node's only or right child is the node before it, and the root is last. Long sums and products are balanced,
 * which keeps the path from any item to the root short. Items are numbered by first appearance; that number is the item's slot.
 *
 * <p>Immutable and thread-safe.
 */
public final class Formula {
    static final int ITEM = 0;
    static final int CONSTANT = 1;
    static final int ADD = 2;
    static final int SUBTRACT = 3;
    static final int MULTIPLY = 4;
    static final int DIVIDE = 5;
    static final int NEGATE = 6;
    static final int POWER = 7;
    static final int ABS = 8;

    /** No node. */
    static final int NONE = -1;

    /** The ints of one node in {@link #code}: its operation, its argument and its parent. */
    static final int STRIDE = 3;

    /** The tree alone, with no name or number in it, so that formulas of one shape can share it. */
    private final int[] code;

    private final double[] numbers;
    private final List<String> items;

    /** The slot of each occurrence of an item, from left to right. */
    private final int[] slots;

    /** For each slot and one more, the index in this array at which its leaves start; then the leaves. */
    private final int[] leaves;

    Formula(int[] code, double[] numbers, List<String> items, int[] slots) {
        this.code = code;
        this.numbers = numbers;
        this.items = items;
        this.slots = slots;
        leaves = new int[items.size() + 1 + slots.length];
        for (int slot : slots) {
            leaves[slot + 1]++;
        }
        leaves[0] = items.size() + 1;
        for (int slot = 0; slot < items.size(); slot++) {
            leaves[slot + 1] += leaves[slot];
        }
        int[] next = Arrays.copyOf(leaves, items.size());
        for (int node = 0; node < size(); node++) {
            if (operation(node) == ITEM) {
                leaves[next[slot(node)]++] = node;
            }
        }
    }

    public static Formula of(Expression expression) {
        return FormulaCompiler.compile(expression);
    }

    /** Parses and compiles. */
    public static Formula parse(String text) {
        return of(Parser.parse(text));
    }

    /** The items that the formula reads, by slot. */
    public List<String> items() {
        return items;
    }

    /** Whether an item occurs more than once, in which case plain interval evaluation can overestimate. */
    public boolean repeatsAnItem() {
        return slots.length > items.size();
    }

    /** The value with each item at {@code values[slot]}, or NaN where the formula is undefined. */
    public double valueAt(double[] values) {
        double[] nodes = new double[size()];
        for (int node = 0; node < nodes.length; node++) {
            nodes[node] = operation(node) == ITEM ? values[slot(node)] : apply(node, nodes, 1, 0);
        }
        return Double.isFinite(nodes[root()]) ? nodes[root()] : Double.NaN;
    }

    /** The value of a node other than an item, given its children's values at {@code child * stride + offset}. */
    double apply(int node, double[] values, int stride, int offset) {
        int operation = operation(node);
        if (operation == CONSTANT) {
            return number(node);
        }
        double right = values[(node - 1) * stride + offset];
        return switch (operation) {
            case ADD -> values[argument(node) * stride + offset] + right;
            case SUBTRACT -> values[argument(node) * stride + offset] - right;
            case MULTIPLY -> values[argument(node) * stride + offset] * right;
            case DIVIDE -> right == 0 ? Double.NaN : values[argument(node) * stride + offset] / right;
            case NEGATE -> -right;
            case POWER -> Intervals.power(right, number(node));
            default -> Math.abs(right);
        };
    }

    /** The number of nodes: numbers, occurrences of items, and operations. */
    public int size() {
        return code.length / STRIDE;
    }

    int root() {
        return size() - 1;
    }

    int operation(int node) {
        return code[node * STRIDE];
    }

    /** A binary operation's left child; or which occurrence of an item, or which number, the node is. */
    int argument(int node) {
        return code[node * STRIDE + 1];
    }

    int slot(int leaf) {
        return slots[argument(leaf)];
    }

    /** A constant's value, or a power's exponent. */
    double number(int node) {
        return numbers[argument(node)];
    }

    int parent(int node) {
        return code[node * STRIDE + 2];
    }

    /** An item's occurrences are {@code leaf(firstLeaf(slot))} up to {@code leaf(firstLeaf(slot + 1))}. */
    int firstLeaf(int slot) {
        return leaves[slot];
    }

    int leaf(int index) {
        return leaves[index];
    }
}
