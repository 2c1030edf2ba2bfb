package io.polyband.view.policy;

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
    private static final int[] SPAN_ENDS = {1, 2, 3, 5, 8, 13, 21, 34};

    @Override
    public double priority(Candidate candidate) {
        double evaluations = candidate.presence(0);
        int start = 0;
        for (int end : SPAN_ENDS) {
            double middle = (start + 1 + end) / 2.0;
            double stillRight = 1 - candidate.riskAfterLookup(middle);
            evaluations += (end - start) * Math.pow(DISCOUNT, middle) * candidate.presence(middle) * stillRight;
            start = end;
        }
        double halfRipe = HALF_RIPE_SLIDES + candidate.regularity() * (HALF_RIPE_ON_SCHEDULE - HALF_RIPE_SLIDES);
        double ripeness = candidate.fields() == null ? 1 : candidate.age() / (candidate.age() + halfRipe);
        return candidate.risk() * evaluations * ripeness;
    }
}
