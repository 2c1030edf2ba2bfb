package io.polyband.solver.geometric;

import java.util.stream.IntStream;

/** One query of a program: a polynomial whose drift must stay within a bound. Immutable. */
public final class DriftLimit {
    private final Posynomial polynomial;
    private final int[] items;
    private final double bound;

    /** A constraint whose variable {@code v} stands for the program's item {@code items[v]}. */
    public DriftLimit(Posynomial polynomial, int[] items, double bound) {
        if (items.length != polynomial.variables()) {
            throw new IllegalArgumentException("Each variable needs one item");
        }
        if (!(bound > 0 && Double.isFinite(bound))) {
            throw new IllegalArgumentException("A bound must be finite and positive, but is " + bound);
        }
        this.polynomial = polynomial;
        this.items = items.clone();
        this.bound = bound;
    }

    /** A constraint whose variables are the program's items, in their order. */
    public DriftLimit(Posynomial polynomial, double bound) {
        this(polynomial, IntStream.range(0, polynomial.variables()).toArray(), bound);
    }

    public Posynomial polynomial() {
        return polynomial;
    }

    public int item(int variable) {
        return items[variable];
    }

    public double bound() {
        return bound;
    }
}
