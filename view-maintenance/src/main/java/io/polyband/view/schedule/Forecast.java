package io.polyband.view.schedule;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key's likely schedules, as equally likely samples of a period and the next change. Immutable. */
public final class Forecast {
    static final int SAMPLES = 48;

    /** Evidence beyond this would never be outweighed, though a schedule can end. */
    private static final double MOST_EVIDENCE = 20;

    private final float evidence;
    private final float[] periods;
    private final float[] firsts;

    Forecast(double evidence, float[] periods, float[] firsts) {
        this.evidence = (float) Math.max(-MOST_EVIDENCE, Math.min(MOST_EVIDENCE, evidence));
        this.periods = periods;
        this.firsts = firsts;
    }

    /** The schedules that fit a timeline, or null if none does.  */
    public static @Nullable Forecast of(Timeline timeline, PeriodPrior prior) {
        return timeline.timed() ? new IntervalSearch(timeline, prior).run() : new PhaseSearch(timeline, prior).run();
    }

    /** The logarithm of how much likelier the key's past is on a schedule than at random. */
    public double evidence() {
        return evidence;
    }

    /** The chance of a change between two times. */
    public double chance(double from, double to) {
        int changing = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            changing += after(sample, from) <= to ? 1 : 0;
        }
        return (double) changing / SAMPLES;
    }

    /** The chance of a change before {@code from}, and another between then and {@code to}. */
    public double chanceOfBoth(double from, double to) {
        int changing = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            changing += firsts[sample] <= from && after(sample, from) <= to ? 1 : 0;
        }
        return (double) changing / SAMPLES;
    }

    /** The median time of the first change after this one. */
    public double changeAfter(double time) {
        double[] changes = new double[SAMPLES];
        Arrays.setAll(changes, sample -> after(sample, time));
        Arrays.sort(changes);
        return changes[SAMPLES / 2];
    }

    /** The same schedules, counted from a look-up this much later. */
    public Forecast later(double gap) {
        float[] next = new float[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            next[sample] = (float) (after(sample, gap) - gap);
        }
        return new Forecast(evidence, periods, next);
    }

    private double after(int sample, double time) {
        double first = firsts[sample];
        // A change that is overdue does not make room for another before it.
        return time >= 0 && time < first
                ? first
                : first + periods[sample] * (Math.floor((time - first) / periods[sample]) + 1);
    }

    double period(int sample) {
        return periods[sample];
    }

    public void write(DataOutput out) throws IOException {
        out.writeFloat(evidence);
        for (int sample = 0; sample < SAMPLES; sample++) {
            out.writeFloat(periods[sample]);
            out.writeFloat(firsts[sample]);
        }
    }

    public static Forecast read(DataInput in) throws IOException {
        Forecast forecast = new Forecast(in.readFloat(), new float[SAMPLES], new float[SAMPLES]);
        for (int sample = 0; sample < SAMPLES; sample++) {
            forecast.periods[sample] = in.readFloat();
            forecast.firsts[sample] = in.readFloat();
        }
        return forecast;
    }
}
