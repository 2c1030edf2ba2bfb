package io.polyband.view.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers schedules with their weights, and draws a {@link Forecast} from them at even steps, so that a replay draws alike. */
final class Hypotheses {
    private record Hypothesis(double period, double weight, DoubleUnaryOperator firstChange) {}

    private final List<Hypothesis> all = new ArrayList<>();
    private double total;

    /**
     * Adds the schedules with one period.
     *
     * @param weight their prior chance times the timeline's likelihood
     * @param firstChange the quantile function of their next change
     */
    void add(double period, double weight, DoubleUnaryOperator firstChange) {
        if (weight > 0) {
            all.add(new Hypothesis(period, weight, firstChange));
            total += weight;
        }
    }

    /** {@code atRandom} is the logarithm of the timeline's likelihood without a schedule. */
    @Nullable
    Forecast draw(double atRandom) {
        if (all.isEmpty()) {
            return null;
        }
        float[] periods = new float[Forecast.SAMPLES];
        float[] firsts = new float[Forecast.SAMPLES];
        int index = 0;
        double passed = 0;
        for (int sample = 0; sample < Forecast.SAMPLES; sample++) {
            double wanted = (sample + 0.5) / Forecast.SAMPLES * total;
            while (index < all.size() - 1 && passed + all.get(index).weight() <= wanted) {
                passed += all.get(index++).weight();
            }
            Hypothesis drawn = all.get(index);
            periods[sample] = (float) drawn.period();
            firsts[sample] =
                    (float) drawn.firstChange().applyAsDouble(Math.min(0.999, (wanted - passed) / drawn.weight()));
        }
        return new Forecast(Math.log(total) - atRandom, periods, firsts);
    }
}
