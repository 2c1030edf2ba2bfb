package io.polyband.solver.joint;

import io.polyband.expression.Box;
import io.polyband.expression.Slopes;

/** Measures constraints by interval differentiation. Each measurement costs a few evaluations of the formula. */
final class Sensitivity {
    /** The share of a bound that is kept for rounding, relative to the size of the items' contributions. */
    private static final double ROUNDING = 1e-14;

    private final Box box = new Box();
    private final Slopes slopes = new Slopes(true);
    private final Slopes shifted = new Slopes(true);

    /** Sets the gains for the ranges and bands in force. */
    void measure(Constraint constraint) {
        box.resize(constraint.sources.length);
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            PricedItem source = constraint.sources[slot];
            centre(slot, source.anchor, source.reach + source.band);
        }
        setGains(constraint);
    }

    /** Sets the gains for the ideal ranges and bands, around the present values. */
    void measureIdeal(Constraint constraint) {
        box.resize(constraint.sources.length);
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            PricedItem source = constraint.sources[slot];
            centre(slot, source.value, source.idealReach + source.idealBand);
        }
        setGains(constraint);
    }

    /**
     * Sets how the load changes as items move. The load's derivative by item i is Σ ±f''(i,j)·band(j), less what a
     * percent bound gains. Over a box of just the bands, the spread of the slope by i bounds that sum; moving every
     * item one band uphill and seeing how the slope by i changes gives the sum itself, with its sign.
     */
    void measureBend(Constraint constraint) {
        PricedItem[] sources = constraint.sources;
        box.resize(sources.length);
        for (int slot = 0; slot < sources.length; slot++) {
            centre(slot, sources[slot].value, sources[slot].idealBand);
        }
        slopes.compute(constraint.formula, box);
        boolean monotone = true;
        double error = 0;
        for (int slot = 0; slot < sources.length; slot++) {
            double band = sources[slot].idealBand;
            monotone &= band == 0 || slopes.leastSlope(slot) >= 0 || slopes.greatestSlope(slot) <= 0;
            error += band == 0 ? 0 : slopes.steepest(slot) * band;
            centre(slot, sources[slot].value + Math.copySign(band, middleSlope(slot)), 0);
        }
        shifted.compute(constraint.formula, box);

        double value = slopes.value();
        double bound = constraint.bound.at(value);
        double boundGrowth = bound > constraint.bound.floor() ? error / value : 0;
        for (int slot = 0; slot < sources.length; slot++) {
            double spread = (slopes.greatestSlope(slot) - slopes.leastSlope(slot)) / 2;
            double change = shifted.leastSlope(slot) - middleSlope(slot);
            double relief = boundGrowth * middleSlope(slot);
            float bend = (float) ((spread + Math.abs(relief)) / bound);
            constraint.bend[slot] = Float.isFinite(bend) ? bend : Float.MAX_VALUE;
            constraint.tilt[slot] = monotone && Float.isFinite(bend) ? (float) ((change - relief) / bound) : 0;
        }
    }

    private void setGains(Constraint constraint) {
        slopes.compute(constraint.formula, box);
        double size = 0;
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            double contribution = slopes.steepest(slot) * Math.abs(box.value(slot));
            size += Double.isFinite(contribution) ? contribution : 0;
        }
        double bound =
                constraint.bound.leastOver(slopes.low(), slopes.high()) - ROUNDING * (size + Math.abs(slopes.value()));
        boolean usable = bound > 0 && Double.isFinite(slopes.high() - slopes.low());
        for (int slot = 0; slot < constraint.sources.length; slot++) {
            double gain = slopes.steepest(slot) / bound;
            constraint.gain[slot] = usable && gain >= 0 ? gain : Double.POSITIVE_INFINITY;
        }
    }

    private double middleSlope(int slot) {
        return (slopes.leastSlope(slot) + slopes.greatestSlope(slot)) / 2;
    }

    private void centre(int slot, double value, double radius) {
        box.set(slot, value, value - radius, value + radius);
    }
}
