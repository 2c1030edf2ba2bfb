package io.polyband.solver.geometric;

import java.util.List;

/** Turns nearly feasible spans into a solution, whichever back end proposed them. */
final class Projection {
    private final Program program;
    private final List<OneQuery> queries;

    Projection(Program program) {
        this.program = program;
        this.queries = program.constraints().stream()
                .map(constraint -> new OneQuery(program, constraint))
                .toList();
    }

    /**
     * Shortens the spans of each constraint that does not hold even at half its proposed horizon, then gives every
     * constraint the longest horizon that its bound allows.
     */
    Solution apply(double[] proposedSpans, double[] proposedHorizons) {
        double[] spans = proposedSpans.clone();
        for (int index = 0; index < queries.size(); index++) {
            OneQuery query = queries.get(index);
            query.moveTo(proposedSpans, proposedHorizons[index] / 2);
            if (!query.isWithinBound()) {
                query.scaleToBound();
                query.limit(spans);
            }
        }
        double[] horizons = new double[queries.size()];
        for (int index = 0; index < queries.size(); index++) {
            OneQuery query = queries.get(index);
            query.moveTo(spans, query.horizon());
            query.widenHorizon();
            horizons[index] = query.horizon();
        }
        return new Solution(program, spans, horizons);
    }
}
