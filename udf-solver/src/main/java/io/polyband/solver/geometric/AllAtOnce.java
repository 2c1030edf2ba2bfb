package io.polyband.solver.geometric;

import java.util.Arrays;
import java.util.List;

/**
 * Solves many constraints together by splitting each item's cost between the queries that read it.
 *
 * <p>Given shares that add up to 1 for each item, every query is solved alone, paying only its share of each item's
 * refreshes. The sum of those costs is a lower bound on the optimum, and equals it when the queries agree on every band.
 * So each round moves shares towards the queries that want an item's band tighter than the others do, with Nesterov's
 * momentum. Repairing the consensus gives an upper bound, and the search ends when the two bounds meet. A round is
 * linear in the number of terms, where an interior-point method would factor a matrix over all (query, item) pairs.
 */
final class AllAtOnce {
    /** The cost is proven to be within this share of the optimum, unless the rounds run out first. */
    private static final double GAP = 1e-4;

    private static final int MAX_ROUNDS = 5_000;
    private static final int ROUNDS_BETWEEN_REPAIRS = 4;
    private static final double QUERY_TOLERANCE = 1e-4;
    private static final double LEAST_LOG_SHARE = Math.log(1e-12);

    private final Program program;
    private final List<OneQuery> queries;
    private final double[][] logShares;
    private final double[][] logSharesWithoutMomentum;
    private final double[] consensus;

    AllAtOnce(Program program) {
        this.program = program;
        queries = program.constraints().stream()
                .map(constraint -> new OneQuery(program, constraint))
                .toList();
        logShares = onePerPair();
        logSharesWithoutMomentum = onePerPair();
        consensus = new double[program.items()];
    }

    Solution solve() {
        Projection repair = new Projection(program);
        Solution best = null;
        double lowerBound = 0;
        int streak = 0;
        for (int round = 0; ; round++) {
            normaliseShares();
            double cost = solveEachQuery();
            if (!Double.isFinite(cost)) {
                throw new ArithmeticException("the cost of the bands is too large for double precision");
            }
            streak = cost >= lowerBound ? streak + 1 : 0;
            lowerBound = cost;
            findConsensus();
            if (best == null || round % ROUNDS_BETWEEN_REPAIRS == 0) {
                Solution repaired = repair.apply(
                        consensus,
                        queries.stream().mapToDouble(OneQuery::horizon).toArray());
                best = best == null || repaired.cost() < best.cost() ? repaired : best;
                if (best.cost() <= lowerBound * (1 + GAP) || round >= MAX_ROUNDS) {
                    return best;
                }
            }
            moveShares(streak / (streak + 3.0));
        }
    }

    private void normaliseShares() {
        double[] totals = new double[program.items()];
        forEachPair((query, variable, item) -> totals[item] += Math.exp(logShares[query][variable]));
        Arrays.setAll(totals, item -> Math.log(totals[item]));
        forEachPair((query, variable, item) -> {
            logShares[query][variable] = Math.max(logShares[query][variable] - totals[item], LEAST_LOG_SHARE);
            logSharesWithoutMomentum[query][variable] -= totals[item];
        });
    }

    private double solveEachQuery() {
        forEachPair(
                (query, variable, item) -> queries.get(query).weigh(variable, Math.exp(logShares[query][variable])));
        double cost = 0;
        for (OneQuery query : queries) {
            query.solve(QUERY_TOLERANCE);
            cost += query.cost();
        }
        return cost;
    }

    /** Each item's span at which it costs what the queries pay for it together. */
    private void findConsensus() {
        Model model = program.objective().model();
        Arrays.fill(consensus, 0);
        forEachPair(
                (query, variable, item) -> consensus[item] += queries.get(query).costOf(variable));
        Arrays.setAll(consensus, item -> Math.pow(consensus[item], -1.0 / model.exponent()));
    }

    /** A span grows as its share to the power 1/(k + 1), so this step would close each disagreement on its own. */
    private void moveShares(double momentum) {
        int gain = program.objective().model().exponent() + 1;
        forEachPair((query, variable, item) -> {
            double disagreement = Math.log(consensus[item] / queries.get(query).span(variable));
            double moved = Math.max(logShares[query][variable] + gain * disagreement, LEAST_LOG_SHARE);
            logShares[query][variable] = moved + momentum * (moved - logSharesWithoutMomentum[query][variable]);
            logSharesWithoutMomentum[query][variable] = moved;
        });
    }

    private double[][] onePerPair() {
        return program.constraints().stream()
                .map(constraint -> new double[constraint.polynomial().variables()])
                .toArray(double[][]::new);
    }

    private void forEachPair(PairAction action) {
        for (int query = 0; query < logShares.length; query++) {
            DriftLimit constraint = program.constraints().get(query);
            for (int variable = 0; variable < logShares[query].length; variable++) {
                action.apply(query, variable, constraint.item(variable));
            }
        }
    }

    private interface PairAction {
        void apply(int query, int variable, int item);
    }
}
