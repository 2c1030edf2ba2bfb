package io.polyband.view.schedule;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The periods that a view's keys have shown, as a log-normal distribution: what is expected of the next key. Not thread-safe. */
public final class PeriodPrior {
    static final double SHORTEST = 1;
    static final double LONGEST = 20_000;

    /** The share of what has been learned that outlives the next forecast. */
    private static final double MEMORY = 0.96;

    /** So many periods are unlike the others, and may have any length. */
    private static final double ODD_SHARE = 0.01;

    /** Keeps the share of whole periods, and the spread of the others, from shrinking to nothing. */
    private static final double LEAST = 0.02;

    // Fading sums over forecasts. They start as if ten had been seen, widely spread around 20 slides.
    private double weight = 10;
    private double logarithms = 3 * weight;
    private double squares = (3 * 3 + 2) * weight;
    private double whole = weight / 4;

    /** The density of a period's logarithm. */
    double density(double period) {
        double mean = logarithms / weight;
        double variance = Math.max(LEAST, squares / weight - mean * mean);
        double distance = Math.log(period) - mean;
        double normal = Math.exp(-distance * distance / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
        return (1 - ODD_SHARE) * normal + ODD_SHARE / Math.log(LONGEST / SHORTEST);
    }

    /** The share of periods that are a whole number of slides, as people like both to be round. */
    double wholeShare() {
        return Math.max(LEAST, Math.min(1 - LEAST, whole / weight));
    }

    /** Learns from a key's forecast, as far as its evidence speaks for a schedule. */
    public void learn(Forecast forecast) {
        double likely = 1 / (1 + Math.exp(-forecast.evidence()));
        double kept = Math.pow(MEMORY, likely);
        weight = kept * weight + likely;
        logarithms *= kept;
        squares *= kept;
        whole *= kept;
        double part = likely / Forecast.SAMPLES;
        for (int sample = 0; sample < Forecast.SAMPLES; sample++) {
            double period = forecast.period(sample);
            logarithms += part * Math.log(period);
            squares += part * Math.log(period) * Math.log(period);
            whole += period == Math.rint(period) ? part : 0;
        }
    }

    public void write(DataOutput out) throws IOException {
        for (double sum : new double[] {weight, logarithms, squares, whole}) {
            out.writeDouble(sum);
        }
    }

    public void restore(DataInput in) throws IOException {
        weight = in.readDouble();
        logarithms = in.readDouble();
        squares = in.readDouble();
        whole = in.readDouble();
    }
}
