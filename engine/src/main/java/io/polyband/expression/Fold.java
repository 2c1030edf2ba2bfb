package io.polyband.expression;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;

/**
 * The sum, the least or the greatest of many intervals that come, change and go, each at the cost of a logarithm. It
 * is a complete binary tree, so no rounding error is carried from one change to the next. Not thread-safe.
 */
public final class Fold {
    private static final int STRIDE = Enclosure.STRIDE;

    private final Expression.Aggregate.Kind kind;
    private final Deque<Integer> free = new ArrayDeque<>(0);
    private final double[] result = new double[STRIDE];
    private double[] nodes = new double[2 * STRIDE];
    private int capacity = 1;
    private int used;

    public Fold(Expression.Aggregate.Kind kind) {
        this.kind = kind;
        clear(1);
    }

    /** Makes room for one more, and returns its place. */
    public int add() {
        if (free.isEmpty() && used == capacity) {
            double[] old = nodes;
            capacity *= 2;
            nodes = new double[2 * capacity * STRIDE];
            System.arraycopy(old, used * STRIDE, nodes, capacity * STRIDE, used * STRIDE);
            IntStream.range(capacity + used, 2 * capacity).forEach(this::clear);
            for (int node = capacity - 1; node > 0; node--) {
                combine(node);
            }
        }
        return free.isEmpty() ? used++ : free.pop();
    }

    public void set(int place, Enclosure term) {
        boolean defined = term.isDefined();
        Enclosure.place(
                nodes,
                capacity + place,
                term.value(),
                defined ? term.low() : Double.NaN,
                defined ? term.high() : Double.NaN);
        combineAbove(place);
    }

    public void remove(int place) {
        clear(capacity + place);
        combineAbove(place);
        free.push(place);
    }

    public int size() {
        return used - free.size();
    }

    public double lowAt(int place) {
        return nodes[(capacity + place) * STRIDE];
    }

    public double highAt(int place) {
        return nodes[(capacity + place) * STRIDE + 1];
    }

    /** Puts an item of another formula at this figure. */
    public void moveTo(Enclosure outer, int slot) {
        System.arraycopy(nodes, STRIDE, result, 0, STRIDE);
        if (kind == Expression.Aggregate.Kind.AVG) {
            Intervals.divide(result, 0, result[0], result[1], size(), size());
            result[2] /= size();
        }
        boolean defined = Double.isFinite(result[1] - result[0]);
        outer.move(
                slot,
                Double.isFinite(result[2]) ? result[2] : Double.NaN,
                defined ? result[0] : Double.NaN,
                defined ? result[1] : Double.NaN);
    }

    /** Adds one interval to another, with outward rounding. */
    public static void add(double[] sum, double low, double high) {
        Intervals.add(sum, 0, sum[0], sum[1], low, high);
    }

    private void combineAbove(int place) {
        for (int node = (capacity + place) / 2; node > 0; node /= 2) {
            combine(node);
        }
    }

    private void combine(int node) {
        int at = node * STRIDE;
        int left = 2 * at;
        int right = left + STRIDE;
        if (kind == Expression.Aggregate.Kind.MIN || kind == Expression.Aggregate.Kind.MAX) {
            for (int end = 0; end < STRIDE; end++) {
                double one = nodes[left + end];
                nodes[at + end] = kind == Expression.Aggregate.Kind.MIN
                        ? Math.min(one, nodes[right + end])
                        : Math.max(one, nodes[right + end]);
            }
        } else {
            Intervals.add(nodes, at, nodes[left], nodes[left + 1], nodes[right], nodes[right + 1]);
            nodes[at + 2] = nodes[left + 2] + nodes[right + 2];
        }
    }

    private void clear(int node) {
        double neutral = switch (kind) {
            case SUM, AVG -> 0;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
        };
        Enclosure.place(nodes, node, neutral, neutral, neutral);
    }
}
