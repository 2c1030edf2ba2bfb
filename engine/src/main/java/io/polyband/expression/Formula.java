package io.polyband.expression;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * An expression compiled to a flat binary tree. Nodes are numbered in postorder, so children come before their parent,
 * a node's only or right child is the node before it, and the root is last. Long sums and products are balanced,
 * which keeps the path from any item to the root short. Items are numbered by first appearance; that number is the item's slot.
 *
 * <p>Immutable and thread-safe.
 */
public final class Formula {
    private static final Operation[] OPERATIONS = Operation.values();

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
        int[] leaves = new int[items.size() + 1 + slots.length];
        for (int slot : slots) {
            leaves[slot + 1]++;
        }
        leaves[0] = items.size() + 1;
        for (int slot = 0; slot < items.size(); slot++) {
            leaves[slot + 1] += leaves[slot];
        }
        int[] next = Arrays.copyOf(leaves, items.size());
        for (int node = 0; node < size(); node++) {
            if (operation(node) == Operation.ITEM) {
                leaves[next[slot(node)]++] = node;
            }
        }
        this.leaves = FormulaCompiler.shared(leaves);
    }

    public static Formula of(Expression expression) {
        return FormulaCompiler.compile(expression);
    }

    /** Throws what compiling an expression would, whichever rows its columns and aggregates come to stand for. */
    public static void check(Expression expression) {
        var unused = of(anyRow(expression));
    }

    private static Expression anyRow(Expression node) {
        if (node instanceof Expression.Aggregate aggregate) {
            return new Expression.Call(Operation.ABS, anyRow(aggregate.term()));
        }
        return node instanceof Expression.Column column
                ? new Expression.Item(column.name())
                : node.map(Formula::anyRow);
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
            nodes[node] = operation(node) == Operation.ITEM ? values[slot(node)] : apply(node, nodes, 1, 0);
        }
        return Double.isFinite(nodes[root()]) ? nodes[root()] : Double.NaN;
    }

    /** Whether it has a function or a test that {@linkplain Operation#chooses chooses}. */
    public boolean chooses() {
        for (int node = 0; node < size(); node++) {
            if (operation(node).chooses()) {
                return true;
            }
        }
        return false;
    }

    /** Whether an item is missing for which no {@code default} stands in, be it in a branch that is not taken. */
    public boolean lacks(IntPredicate missingSlot) {
        boolean[] lacks = new boolean[size()];
        for (int node = 0; node < lacks.length; node++) {
            Operation operation = operation(node);
            boolean left = operation.operands() == 2 && lacks[argument(node)];
            boolean right = operation.operands() > 0 && lacks[node - 1];
            lacks[node] = operation == Operation.ITEM
                    ? missingSlot.test(slot(node))
                    : operation == Operation.DEFAULT ? left && right : left || right;
        }
        return lacks[root()];
    }

    /** The value of a node other than an item, given its children's values at {@code child * stride + offset}. */
    double apply(int node, double[] values, int stride, int offset) {
        Operation operation = operation(node);
        if (operation == Operation.CONSTANT) {
            return number(node);
        }
        double left = operation.operands() == 2
                ? values[argument(node) * stride + offset]
                : operation == Operation.FIXED_POWER ? number(node) : 0;
        int right = operation == Operation.IF ? branch(node, left == 1) : node - 1;
        return operation.value(left, values[right * stride + offset]);
    }

    /** The number of nodes: numbers, occurrences of items, and operations. */
    public int size() {
        return code.length / STRIDE;
    }

    int root() {
        return size() - 1;
    }

    Operation operation(int node) {
        return OPERATIONS[code[node * STRIDE]];
    }

    /** The branch that an {@code if} takes when its test holds, or when it fails. */
    int branch(int choice, boolean holds) {
        return holds ? argument(choice - 1) : choice - 2;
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
