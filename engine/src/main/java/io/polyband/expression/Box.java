package io.polyband.expression;

/** A point and an interval around it for each of a formula's items, by slot. Reusable, and not thread-safe. */
public final class Box {
    private static final int STRIDE = 3;

    private double[] sides = new double[0];

    /** Makes room for this many items. What the box held is then undefined. */
    public void resize(int items) {
        if (sides.length < items * STRIDE) {
            sides = new double[items * STRIDE];
        }
    }

    public void set(int slot, double value, double low, double high) {
        sides[slot * STRIDE] = value;
        sides[slot * STRIDE + 1] = low;
        sides[slot * STRIDE + 2] = high;
    }

    public double value(int slot) {
        return sides[slot * STRIDE];
    }

    public double low(int slot) {
        return sides[slot * STRIDE + 1];
    }

    public double high(int slot) {
        return sides[slot * STRIDE + 2];
    }
}
