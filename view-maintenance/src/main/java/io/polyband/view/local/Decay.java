package io.polyband.view.local;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/**
 * How the confidence in a key's fields falls with the time between their look-up and an event. It is known at a few ages, in
 * slides, and falls exponentially between and beyond them. Immutable.
 */
public final class Decay {
    private static final double[] USUAL_AGES = {-64, -8, -1, 0, 1, 2, 4, 8, 16, 64};

    /** A schedule's risk is a step, which these shares of its age bracket. */
    private static final double[] AROUND_CHANGE = {0.8, 0.95, 1.05};

    private static final double LEAST = 1e-5;

    private final float[] ages;
    private final float[] logarithms;

    private Decay(int knots) {
        ages = new float[knots];
        logarithms = new float[knots];
    }

    /** {@code change} is the age at which a schedule has the next one. */
    static Decay of(DoubleUnaryOperator riskAtAge, OptionalDouble change) {
        double[] ages = change.isEmpty()
                ? USUAL_AGES
                : DoubleStream.concat(
                                DoubleStream.of(USUAL_AGES),
                                DoubleStream.of(AROUND_CHANGE).map(share -> (float) (share * change.getAsDouble())))
                        .sorted()
                        .distinct()
                        .toArray();
        Decay decay = new Decay(ages.length);
        for (int knot = 0; knot < ages.length; knot++) {
            decay.ages[knot] = (float) ages[knot];
            decay.logarithms[knot] = (float) Math.log(Math.max(LEAST, 1 - riskAtAge.applyAsDouble(ages[knot])));
        }
        return decay;
    }

    /** The confidence this many slides after the look-up, or before it. */
    public double at(double age) {
        int upper = 1;
        while (upper < ages.length - 1 && ages[upper] < age) {
            upper++;
        }
        double slope = (logarithms[upper] - logarithms[upper - 1]) / (ages[upper] - ages[upper - 1]);
        double ceiling = Math.max(logarithms[upper - 1], logarithms[upper]);
        return Math.exp(Math.min(ceiling, logarithms[upper] + slope * (age - ages[upper])));
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(ages.length);
        for (int knot = 0; knot < ages.length; knot++) {
            out.writeFloat(ages[knot]);
            out.writeFloat(logarithms[knot]);
        }
    }

    static Decay read(DataInput in) throws IOException {
        Decay decay = new Decay(in.readByte());
        for (int knot = 0; knot < decay.ages.length; knot++) {
            decay.ages[knot] = in.readFloat();
            decay.logarithms[knot] = in.readFloat();
        }
        return decay;
    }
}
