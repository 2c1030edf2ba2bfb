package io.polyband.view.schedule;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the schedules that fit a timeline without change times.
 *
 * <p>For one period, the 64 bits of a word stand for its phases, and a stretch is an arc of them: those with a change
 * inside it. So a few operations test all phases against a stretch. A schedule may contradict a few stretches, at a
 * price, as a job may run late.
 */
final class PhaseSearch {
    private static final int MOST_SLIPS = 3;

    /** The chances of a slip, for a punctual service and a sloppy one. */
    private static final double[] SLIP_CHANCES = {0.002, 0.06};

    /** Neighbouring periods differ over the whole timeline by this many slides, or by this share of a period. */
    private static final double GRAIN = 1;

    private static final double GRAIN_SHARE = 1.0 / 16;
    private static final double COARSEST_STEP = 0.05;
    private static final int MOST_PERIODS = 4_000;
    private static final int LONGEST_WHOLE = 120;

    private final Timeline timeline;
    private final PeriodPrior prior;
    private final Hypotheses found = new Hypotheses();
    private final double[] likelihoods = new double[MOST_SLIPS + 1];

    /** For each number of slips, the phases that have had no more. */
    private final long[] within = new long[MOST_SLIPS + 1];

    PhaseSearch(Timeline timeline, PeriodPrior prior) {
        this.timeline = timeline;
        this.prior = prior;
        int stretches = timeline.stretches().size();
        Arrays.setAll(
                likelihoods,
                slips -> Arrays.stream(SLIP_CHANCES)
                        .map(slip -> Math.pow(slip, slips) * Math.pow(1 - slip, stretches - slips))
                        .average()
                        .orElseThrow());
    }

    @Nullable
    Forecast run() {
        double span = -timeline.stretches().get(0).from();
        double shortest = Math.max(PeriodPrior.SHORTEST, timeline.longestQuiet() / 2);
        double finest = Math.log(PeriodPrior.LONGEST / PeriodPrior.SHORTEST) / MOST_PERIODS;
        double whole = prior.wholeShare();
        for (double period = shortest; period < PeriodPrior.LONGEST; ) {
            double step = Math.min(COARSEST_STEP, Math.max(finest, Math.max(GRAIN, GRAIN_SHARE * period) / span));
            test(period * (1 + step / 2), (period < LONGEST_WHOLE ? 1 - whole : 1) * step);
            period *= 1 + step;
        }
        for (double period = Math.ceil(shortest); period <= LONGEST_WHOLE; period++) {
            test(period, whole / period);
        }
        return found.draw(timeline.atRandom());
    }

    /** {@code width} is the range of logarithms that the period stands for. */
    private void test(double period, double width) {
        Arrays.fill(within, -1L);
        double phasesInSlide = Long.SIZE / period;
        for (Timeline.Stretch stretch : timeline.stretches()) {
            long arc = arc(stretch, phasesInSlide);
            long fitting = stretch.changed() ? arc : ~arc;
            for (int slips = MOST_SLIPS; slips > 0; slips--) {
                within[slips] = (within[slips] & fitting) | within[slips - 1];
            }
            within[0] &= fitting;
            if (within[MOST_SLIPS] == 0) {
                return;
            }
        }
        double ofPhase = prior.density(period) * width / Long.SIZE;
        for (int slips = 0; slips <= MOST_SLIPS; slips++) {
            long phases = within[slips] & ~(slips == 0 ? 0 : within[slips - 1]);
            found.add(
                    period,
                    ofPhase * likelihoods[slips] * Long.bitCount(phases),
                    share -> (phase(phases, share) + 0.5) / phasesInSlide);
        }
    }

    private static long arc(Timeline.Stretch stretch, double phasesInSlide) {
        long first = Math.round(stretch.from() * phasesInSlide);
        long length = Math.max(stretch.changed() ? 1 : 0, Math.round(stretch.to() * phasesInSlide) - first);
        return length >= Long.SIZE ? -1L : Long.rotateLeft((1L << length) - 1, (int) first);
    }

    /** The phase that has this share of the others before it. */
    private static int phase(long phases, double share) {
        long left = phases;
        for (int skipped = (int) (share * Long.bitCount(phases)); skipped > 0; skipped--) {
            left &= left - 1;
        }
        return Long.numberOfTrailingZeros(left);
    }
}
