package io.polyband.view.estimate;

import io.polyband.view.schedule.Forecast;
import io.polyband.view.schedule.PeriodPrior;
import io.polyband.view.schedule.Timeline;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How far a key's schedule is to be trusted beside the {@link ChangeModel}. The trust grows with the key's own evidence,
 * along a curve that is fitted to how well all keys' schedules have foretold their changes. Until they have done so better than
 * the random model, only a key with overwhelming evidence is trusted at all.
 */
final class ScheduleModel {
    private static final double TYPICAL_OFFSET = 1;
    private static final double TYPICAL_CEILING = 3;

    /** A search takes about a tenth of a millisecond. Further keys of an evaluation keep the forecast that they have. */
    private static final int MOST_SEARCHES = 500;

    /** Until schedules have convinced, this many without change times are enough to find out whether they will. */
    private static final int TRIAL_SEARCHES = 50;

    /** In natural logarithms of a likelihood: the lead that all schedules need, and the evidence that one needs without it. */
    private static final double CONVINCING_LEAD = 4;

    private static final double OVERWHELMING = 8;
    private static final double LEAD_MEMORY = 0.999;

    private final RecentFit fit = new RecentFit(TYPICAL_OFFSET, 0, TYPICAL_CEILING);
    private final PeriodPrior periods = new PeriodPrior();
    private Curve curve = Curve.of(fit.parameters());
    private double lead;
    private int searches;

    /** What is known of one key. */
    record Evidence(Timeline timeline, @Nullable Forecast forecast) {
        static final Evidence NONE = new Evidence(Timeline.EMPTY, null);

        void write(DataOutput out) throws IOException {
            timeline.write(out);
            out.writeBoolean(forecast != null);
            if (forecast != null) {
                forecast.write(out);
            }
        }

        static Evidence read(DataInput in) throws IOException {
            return new Evidence(Timeline.read(in), in.readBoolean() ? Forecast.read(in) : null);
        }
    }

    private record Curve(double offset, double slope, double ceiling) {
        static Curve of(double[] point) {
            return new Curve(point[0], Math.exp(point[1]), logistic(point[2]));
        }

        double trust(double evidence) {
            return ceiling * logistic(offset + slope * evidence);
        }

        /** The logarithm of it, for a sample of the evidence and the chances that the two models gave to what was found. */
        double likelihood(double[] sample) {
            return Math.log(sample[2] + trust(sample[0]) * (sample[1] - sample[2]) + Double.MIN_NORMAL);
        }

        private static double logistic(double odds) {
            return 1 / (1 + Math.exp(-odds));
        }
    }

    double trust(@Nullable Forecast forecast) {
        return forecast == null || (lead < CONVINCING_LEAD && forecast.evidence() < OVERWHELMING)
                ? 0
                : curve.trust(forecast.evidence());
    }

    /** Notes how the forecast fared beside the chance that random changes gave. */
    void score(Evidence old, Gap gap, double atRandom, boolean changed) {
        if (old.forecast() != null) {
            double scheduled = old.forecast().chance(gap.from(), gap.from() + gap.slides());
            double[] sample = {
                old.forecast().evidence(), changed ? scheduled : 1 - scheduled, changed ? atRandom : 1 - atRandom
            };
            fit.add(sample);
            lead = Math.max(0, LEAD_MEMORY * lead + curve.likelihood(sample) - Math.log(sample[2] + Double.MIN_NORMAL));
        }
    }

    /** The key's evidence after a look-up that gave this timeline.  */
    Evidence observe(Evidence old, Gap gap, Timeline timeline) {
        if (searches++ >= (timeline.timed() || lead >= CONVINCING_LEAD ? MOST_SEARCHES : TRIAL_SEARCHES)) {
            return new Evidence(
                    timeline, old.forecast() == null ? null : old.forecast().later(gap.slides()));
        }
        Forecast forecast = Forecast.of(timeline, periods);
        if (forecast != null) {
            periods.learn(forecast);
        }
        return new Evidence(timeline, forecast);
    }

    void refit() {
        searches = 0;
        fit.refit(
                point -> RecentFit.near(point[0], TYPICAL_OFFSET, 2)
                        + RecentFit.near(point[1], 0, 0.5)
                        + RecentFit.near(point[2], TYPICAL_CEILING, 2),
                point -> Curve.of(point)::likelihood);
        curve = Curve.of(fit.parameters());
    }

    void write(DataOutput out) throws IOException {
        fit.write(out);
        periods.write(out);
        out.writeDouble(lead);
    }

    void restore(DataInput in) throws IOException {
        fit.restore(in);
        periods.restore(in);
        lead = in.readDouble();
        curve = Curve.of(fit.parameters());
    }
}
