package io.polyband.view.schedule;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schedules that fit a timeline with change times. Changes go unseen between look-ups, so the time between two
 * that were seen is a multiple of the period, give or take some jitter. No quiet stretch is longer than a period.
 */
final class IntervalSearch {
    /** The scales of jitter that are tried, as shares of the least time between two changes. It follows the logistic distribution. */
    private static final double[] JITTERS = {0.003, 0.015, 0.05};

    /** The chance of a change that is off the schedule, or of one that is left out. */
    private static final double STRAY = 0.02;

    /** Further out than this many scales, the logistic distribution is taken to have ended. */
    private static final double TAIL = 10;

    private static final double COARSEST_STEP = 0.03;
    private static final int MOST_PERIODS = 1_000;

    private final Timeline timeline;
    private final PeriodPrior prior;

    IntervalSearch(Timeline timeline, PeriodPrior prior) {
        this.timeline = timeline;
        this.prior = prior;
    }

    @Nullable
    Forecast run() {
        List<Timeline.Stretch> changes = timeline.stretches();
        DoubleSummaryStatistics intervals = IntStream.range(1, changes.size())
                .mapToDouble(index ->
                        changes.get(index).from() - changes.get(index - 1).from())
                .summaryStatistics();
        double widest = Math.max(0, intervals.getMax());
        double shortest = Math.max(PeriodPrior.SHORTEST, timeline.longestQuiet() / 3);
        double longest = widest == 0 ? PeriodPrior.LONGEST : Math.min(PeriodPrior.LONGEST, 1.5 * widest);
        double finest = Math.log(longest / shortest) / MOST_PERIODS;
        double lastChange = changes.get(changes.size() - 1).from();
        Hypotheses found = new Hypotheses();
        for (double jitter : JITTERS) {
            for (double period = shortest; period < longest; ) {
                double scale = jitter * (widest == 0 ? period : intervals.getMin());
                double step = Math.min(COARSEST_STEP, Math.max(finest, 2 * scale / widest));
                double due = lastChange + period * Math.max(1, Math.ceil((-lastChange - TAIL * scale) / period));
                found.add(
                        period,
                        prior.density(period) * step / JITTERS.length * likelihood(period, scale),
                        share -> afterNow(due, scale, share));
                period *= 1 + step;
            }
        }
        return found.draw(timeline.atRandom());
    }

    private double likelihood(double period, double scale) {
        double product = 1 / period;
        double before = Double.NaN;
        for (Timeline.Stretch quiet : timeline.stretches()) {
            double interval = quiet.from() - before;
            if (!Double.isNaN(interval)) {
                double early = below((interval - period * Math.max(1, Math.rint(interval / period))) / scale);
                product *= (1 - STRAY) * early * (1 - early) / scale + STRAY / period;
            }
            product *= Math.max(STRAY, below((period - quiet.length()) / scale));
            before = quiet.from();
        }
        return product;
    }

    /** A quantile of the time of a change that is due, given that it has not come yet. */
    private static double afterNow(double due, double scale, double share) {
        double passed = Math.min(0.999, below(-due / scale));
        double quantile = passed + (1 - passed) * Math.max(0.001, share);
        return Math.max(Float.MIN_NORMAL, due + scale * Math.log(quantile / (1 - quantile)));
    }

    private static double below(double scales) {
        return Math.abs(scales) > TAIL ? (scales > 0 ? 1 : 0) : 1 / (1 + Math.exp(-scales));
    }
}
