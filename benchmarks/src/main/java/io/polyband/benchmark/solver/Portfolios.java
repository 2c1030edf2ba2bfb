package io.polyband.benchmark.solver;

import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.geometric.DriftLimit;
import io.polyband.solver.geometric.Model;
import io.polyband.solver.geometric.Objective;
import io.polyband.solver.geometric.Posynomial;
import io.polyband.solver.geometric.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Simulated portfolios by the paper's recipe: sums of products of two prices, weights from 1 to 100, a bound of 1%, and
 * four picks in five from a fifth of 100 items.
 */
final class Portfolios {
    static final int ITEMS = 100;

    private static final Objective OBJECTIVE = Objective.totalCost(Model.MONOTONIC, 5);

    private final Random random = new Random(1);
    private final double[] values = random.doubles(ITEMS, 5, 500).toArray();
    private final double[] rates = Arrays.stream(values)
            .map(value -> value * 1e-5 * Math.pow(20, random.nextDouble()))
            .toArray();

    /** The next query, over exactly so many items, as a program of its own. */
    Program single(int items) {
        int[] picked = pick(items);
        DriftLimit query = constraint(picked);
        return new Program(
                OBJECTIVE,
                Arrays.stream(picked).mapToDouble(item -> values[item]).toArray(),
                Arrays.stream(picked).mapToDouble(item -> rates[item]).toArray(),
                List.of(new DriftLimit(query.polynomial(), query.bound())));
    }

    /** The next queries, of 13 items each, as one program. */
    Program together(int queries) {
        List<DriftLimit> constraints = new ArrayList<>();
        while (constraints.size() < queries) {
            constraints.add(constraint(pick(13)));
        }
        return new Program(OBJECTIVE, values, rates, constraints);
    }

    /** The next queries, of 13 items each, as a user would write them. Item {@code i} is named {@code si}. */
    List<Query> queries(int count) {
        List<Query> queries = new ArrayList<>();
        while (queries.size() < count) {
            List<Holding> holdings = holdings(13);
            int[] items = pick(13);
            String formula = holdings.stream()
                    .map(holding -> holding.weight() + "*s" + items[holding.first()] + "*s" + items[holding.second()])
                    .collect(Collectors.joining(" + "));
            queries.add(Query.of("q" + queries.size(), formula, Bound.absolute(bound(holdings, items))));
        }
        return queries;
    }

    /** A new price for the item. It is drawn around the first, so that a long run stays the same problem. */
    double move(int item) {
        return values[item] + 100 * rates[item] * random.nextGaussian();
    }

    private int[] pick(int items) {
        int popular = ITEMS / 5;
        return IntStream.generate(
                        () -> random.nextInt(5) > 0 ? random.nextInt(popular) : random.nextInt(popular, ITEMS))
                .distinct()
                .limit(items)
                .toArray();
    }

    private DriftLimit constraint(int[] items) {
        List<Holding> holdings = holdings(items.length);
        Posynomial.Builder polynomial = Posynomial.builder();
        holdings.forEach(holding -> polynomial.term(holding.weight(), holding.first(), holding.second()));
        return new DriftLimit(polynomial.build(), items, bound(holdings, items));
    }

    private List<Holding> holdings(int items) {
        return IntStream.iterate(0, first -> first < items, first -> first + 2)
                .mapToObj(first -> new Holding(random.nextInt(1, 101), first, (first + 1) % items))
                .toList();
    }

    private double bound(List<Holding> holdings, int[] items) {
        return holdings.stream()
                        .mapToDouble(holding ->
                                holding.weight() * values[items[holding.first()]] * values[items[holding.second()]])
                        .sum()
                / 100;
    }

    private record Holding(int weight, int first, int second) {}
}
