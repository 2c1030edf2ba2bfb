package io.polyband.solver.joint;

import io.polyband.filter.Statement;

/**
 * How an item has moved lately, and from that, how many messages a band would have cost.
 *
 * <p>A random walk with steps of size σ leaves a band b after about 1 + 1.17·b/σ + (b/σ)² steps: one for a band of
 * nothing, and the familiar square for a wide one. The squared jumps between refreshes add up to the variance of all
 * the steps, and statements count the steps. Both sums fade, so figures are per "memory", the span that they cover.
 */
final class Movement {
    /** Twice the mean overshoot of a Gaussian walk beyond a barrier, in steps. */
    private static final double OVERSHOOT = 1.17;

    /** A jump counts for at most this many bands or steps: an overnight gap costs one message, whatever its size. */
    private static final double LONGEST_JUMP = 1.5;

    /** Refreshes assumed on top of those seen. They stand for the move under way, and temper small samples. */
    private static final double ASSUMED_REFRESHES = 1;

    private double squaredJumps;
    private double steps;
    private double variance;
    private double step;

    /** Learns from a statement and the one before it. */
    void observe(Statement before, Statement after) {
        double jump = Math.abs(after.value() - before.value());
        steps += after.changes();
        if (jump > 0) {
            double usual = Math.max(before.band(), 2 * typicalStep());
            double counted = usual > 0 ? Math.min(jump, LONGEST_JUMP * usual) : jump;
            squaredJumps += counted * counted;
        }
    }

    void fade(double factor) {
        squaredJumps *= factor;
        steps *= factor;
    }

    boolean isKnown() {
        return squaredJumps > 0;
    }

    double squaredJumps() {
        return squaredJumps;
    }

    /** The size of one step so far; 0 until the item has moved. */
    double typicalStep() {
        return steps > 0 ? Math.sqrt(squaredJumps / steps) : 0;
    }

    /** Fixes the estimate that the methods below use, given the band in force, or a guess for lack of one. */
    void estimate(double band, double guessedVariance) {
        variance = isKnown() || band > 0 ? squaredJumps + ASSUMED_REFRESHES * band * band : guessedVariance;
        step = typicalStep();
    }

    double variance() {
        return variance;
    }

    double step() {
        return step;
    }

    /** The refreshes per memory with this band. */
    double messages(double band) { return exits(variance, step, band); }

    /** The refreshes per memory saved by each further unit of band. */
    double saving(double band) { return saving(variance, step, band); }

/** The same for any walk: how many fewer times it leaves a band for each further unit of its width. */
static double saving(double variance, double step, double band) { double exits = exits(variance, step, band);
return variance == 0 ? 0 : exits * exits / variance * (2 * band + OVERSHOOT * step); }

private static double exits(double variance, double step, double band) { return variance == 0 ? 0 : variance / (band * band + OVERSHOOT * band * step + step * step); }
}
