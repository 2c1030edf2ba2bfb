package io.polyband.view.local;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.DoubleUnaryOperator;

/** How the confidence in a key's fields falls with the time between their look-up and an event. Immutable. */
public final class Decay {
    /** The ages at which it is known, in slides. Between them, and beyond, the confidence falls exponentially. */
    private static final double[] AGES = {-64, -8, -1, 0, 1, 2, 4, 8, 16, 64};

    private static final double LEAST = 1e-5;

    private final float[] logarithms = new float[AGES.length];

    private Decay() {}

    static Decay of(DoubleUnaryOperator riskAtAge) {
        Decay decay = new Decay();
        for (int knot = 0; knot < AGES.length; knot++) {
            decay.logarithms[knot] = (float) Math.log(Math.max(LEAST, 1 - riskAtAge.applyAsDouble(AGES[knot])));
        }
        return decay;
    }

    /** The confidence this many slides after the look-up, or before it. */
    public double at(double age) {
        int upper = 1;
        while (upper < AGES.length - 1 && AGES[upper] < age) {
            upper++;
        }
        double slope = (logarithms[upper] - logarithms[upper - 1]) / (AGES[upper] - AGES[upper - 1]);
        double ceiling = Math.max(logarithms[upper - 1], logarithms[upper]);
        return Math.exp(Math.min(ceiling, logarithms[upper] + slope * (age - AGES[upper])));
    }

    void write(DataOutput out) throws IOException {
        for (float logarithm : logarithms) {
            out.writeFloat(logarithm);
        }
    }

    static Decay read(DataInput in) throws IOException {
        Decay decay = new Decay();
        for (int knot = 0; knot < AGES.length; knot++) {
            decay.logarithms[knot] = in.readFloat();
        }
        return decay;
    }
}
