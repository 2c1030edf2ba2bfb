package io.polyband.solver.geometric;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Random programs, and a check of solutions that shares no arithmetic with the solvers. */
final class Programs {
    private Programs() {}

    /** Queries of up to seven terms, with values over four orders of magnitude and bounds from tight to loose. */
    static Program random(long seed, int items, int queries, int maxDegree) {
        Random random = new Random(seed);
        double[] values = DoubleStream.generate(() -> logUniform(random, 0.1, 1e3))
                .limit(items)
                .toArray();
        double[] rates = DoubleStream.of(values)
                .map(value -> value * logUniform(random, 1e-6, 1e-3))
                .toArray();
        double tightness = logUniform(random, 1e-5, 1);
        List<DriftLimit> constraints = new ArrayList<>();
        for (int query = 0; query < queries; query++) {
            IntSupplier degree = () -> 1 + random.nextInt(maxDegree);
            constraints.add(constraint(random, values, degree, tightness * logUniform(random, 1, 3)));
        }
        Model model = random.nextBoolean() ? Model.MONOTONIC : Model.RANDOM_WALK;
        Objective objective = switch (random.nextInt(8)) {
            case 0 -> Objective.refreshes(model);
            case 1 -> Objective.totalCost(model, 0);
            default -> Objective.totalCost(model, logUniform(random, 0.01, 1e3));
        };
        return new Program(objective, values, rates, constraints);
    }

    /** Portfolios as in the paper's experiments: products of two items, each within 1% of its value. */
    static Program portfolios(int queries, Objective objective) {
        Random random = new Random(queries);
        double[] values = random.doubles(100, 10, 500).toArray();
        double[] rates = DoubleStream.of(values)
                .map(value -> value * logUniform(random, 1e-5, 1e-4))
                .toArray();
        List<DriftLimit> constraints = IntStream.range(0, queries)
                .mapToObj(query -> constraint(random, values, () -> 2, 0.01))
                .toList();
        return new Program(objective, values, rates, constraints);
    }

    private static DriftLimit constraint(Random random, double[] values, IntSupplier degree, double relativeBound) {
        List<Integer> items = new ArrayList<>();
        Posynomial.Builder polynomial = Posynomial.builder();
        double total = 0;
        for (int terms = 1 + random.nextInt(7); terms > 0; terms--) {
            int[] factors = new int[degree.getAsInt()];
            double product = 1;
            for (int at = 0; at < factors.length; at++) {
                Integer item = random.nextInt(values.length);
                if (!items.contains(item)) {
                    items.add(item);
                }
                factors[at] = items.indexOf(item);
                product *= values[item];
            }
            double worth = logUniform(random, 1, 1e3);
            polynomial.term(worth / product, factors);
            total += worth;
        }
        return new DriftLimit(
                polynomial.build(), items.stream().mapToInt(Integer::intValue).toArray(), relativeBound * total);
    }

    private static double logUniform(Random random, double from, double to) {
        return from * Math.pow(to / from, random.nextDouble());
    }

    /** Checks every constraint of the paper's program, the bound in exact arithmetic. */
    static void assertFeasible(Program program, Solution solution) {
        for (int index = 0; index < program.constraints().size(); index++) {
            DriftLimit constraint = program.constraints().get(index);
            Posynomial polynomial = constraint.polynomial();
            BigDecimal drift = BigDecimal.ZERO;
            for (int term = 0; term < polynomial.terms(); term++) {
                BigDecimal near = new BigDecimal(polynomial.coefficient(term));
                BigDecimal far = near;
                for (int variable : polynomial.factors(term)) {
                    int item = constraint.item(variable);
                    double range = polynomial.isCurvedIn(variable) ? solution.range(index, variable) : 0;
                    BigDecimal edge = new BigDecimal(program.value(item)).add(new BigDecimal(range));
                    near = near.multiply(edge);
                    far = far.multiply(edge.add(new BigDecimal(solution.band(item))));
                    if (program.objective().ranged() && polynomial.isCurvedIn(variable)) {
                        assertThat(range).isGreaterThanOrEqualTo(solution.band(item));
                        assertThat(program.objective().model().exits(range / program.rate(item)))
                                .isLessThanOrEqualTo(solution.recomputeRate(index) * (1 + 1e-12));
                    }
                }
                drift = drift.add(far.subtract(near));
            }
            assertThat(drift).isPositive().isLessThanOrEqualTo(new BigDecimal(constraint.bound()));
        }
    }
}
