package io.polyband.view.policy;

import java.util.stream.IntStream;

/**
 * Ranks keys by the wrong answers that a look-up is expected to prevent: the chance that the answer is wrong now, times
 * the evaluations for which the new value would keep it right. Those count by the chance that the key is in the window
 * then, whether it has stayed or come back.
 */
final class ImpactPolicy implements LookupPolicy {
    /** Each evaluation further ahead counts this much of the one before, since a later look-up could serve it too. */
    private static final double DISCOUNT = 0.95;

    /** The risk of a young entry is still growing, so a look-up gains by waiting. At this age it counts half. */
    private static final double HALF_RIPE_SLIDES = 6;

    /** A schedule brings its risk all at once, and after that little is gained by waiting. */
    private static final double HALF_RIPE_ON_SCHEDULE = 2;

    /** The future is summed in spans that end this many evaluations ahead, each taken at its middle. */
    private static final int[] SPAN_ENDS = {0, 1, 2, 3, 5, 8, 13, 21, 34};

    private static final double[] DISCOUNTS = IntStream.range(0, SPAN_ENDS.length - 1)
            .mapToDouble(span -> Math.pow(DISCOUNT, middle(span)))
            .toArray();

    private static double middle(int span) {
        return (SPAN_ENDS[span] + 1 + SPAN_ENDS[span + 1]) / 2.0;
    }

    @Override
    public double priority(Candidate candidate) {
        if (candidate.servesEvents()) {
            return forEvents(candidate);
        }
        double evaluations = 1;
        for (int span = 0; span < DISCOUNTS.length; span++) {
            double middle = middle(span);
            double stillRight = 1 - candidate.riskAfterLookup(middle);
            evaluations +=
                    (SPAN_ENDS[span + 1] - SPAN_ENDS[span]) * DISCOUNTS[span] * candidate.presence(middle) * stillRight;
        }
        double halfRipe = HALF_RIPE_SLIDES + candidate.regularity() * (HALF_RIPE_ON_SCHEDULE - HALF_RIPE_SLIDES);
        double ripeness = candidate.fields() == null ? 1 : candidate.age() / (candidate.age() + halfRipe);
        return candidate.risk() * evaluations * ripeness;
    }

    /**
     * A key's next look-up will be about as far ahead as its last is behind, so a new value serves for that long. Counting half
     * of it makes this Whittle's index: what is gained by looking now and not a little later.
     */
    private static double forEvents(Candidate candidate) {
        double horizon = candidate.fields() == null ? SPAN_ENDS[SPAN_ENDS.length - 1] : candidate.age();
        double stillRight = 1 - candidate.riskAfterLookup(horizon / 3);
        return candidate.risk() * candidate.presence(horizon) * stillRight * horizon / 2;
    }
}
