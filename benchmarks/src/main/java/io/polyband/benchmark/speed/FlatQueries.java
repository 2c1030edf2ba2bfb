package io.polyband.benchmark.speed;

import io.polyband.expression.Formula;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjDoubleConsumer;

/**
 * Evaluates many queries at once, and tells of those that have moved by their bound. Each product of two items is computed
 * once for all portfolios. Their terms lie in columns, the longest portfolio first, so the loops are long and have no
 * branch. Other formulas are evaluated one by one. Not thread-safe.
 */
final class FlatQueries {
    private record Parsed(Query query, List<Term> terms) {}

    private record Pair(int first, int second) {}

    /** A query that is no portfolio, with the numbers of its items and room for their values. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Other(int index, Formula formula, int[] items, double[] arguments) {}

    private final List<Query> queries;
    private final int[] firsts;
    private final int[] seconds;
    private final double[] products;
    private final double[][] weights;
    private final int[][] productOf;
    private final List<Other> others = new ArrayList<>();
    private final double[] values;
    private final double[] published;
    private final double[] allowed;

    /** Queries over items with these numbers. */
    FlatQueries(List<Query> share, Map<String, Integer> items) {
        List<Parsed> parsed = share.stream()
                .map(query -> new Parsed(query, Term.of(query)))
                .sorted(Comparator.comparingInt(each -> -each.terms().size()))
                .toList();
        queries = parsed.stream().map(Parsed::query).toList();
        int columns = parsed.isEmpty() ? 0 : parsed.get(0).terms().size();
        weights = new double[columns][];
        productOf = new int[columns][];
        Map<Pair, Integer> pairs = new LinkedHashMap<>();
        for (int column = 0; column < columns; column++) {
            List<Term> terms = column(parsed, column);
            weights[column] = terms.stream().mapToDouble(Term::weight).toArray();
            productOf[column] = terms.stream()
                    .mapToInt(term -> pairs.computeIfAbsent(pair(term, items), added -> pairs.size()))
                    .toArray();
        }
        firsts = pairs.keySet().stream().mapToInt(Pair::first).toArray();
        seconds = pairs.keySet().stream().mapToInt(Pair::second).toArray();
        products = new double[pairs.size()];
        for (int index = columns == 0 ? 0 : weights[0].length; index < queries.size(); index++) {
            Formula formula = queries.get(index).compile();
            int[] numbers = formula.items().stream().mapToInt(items::get).toArray();
            others.add(new Other(index, formula, numbers, new double[numbers.length]));
        }
        values = new double[queries.size()];
        published = new double[queries.size()];
        allowed = new double[queries.size()];
        Arrays.fill(allowed, -1);
    }

    /** Takes every item's latest value, which is NaN before its first tick. */
    void evaluate(double[] latest, ObjDoubleConsumer<Query> moved) {
        multiply(latest);
        Arrays.fill(values, 0);
        for (int column = 0; column < weights.length; column++) {
            add(weights[column], productOf[column]);
        }
        for (Other other : others) {
            for (int slot = 0; slot < other.items().length; slot++) {
                other.arguments()[slot] = latest[other.items()[slot]];
            }
            values[other.index()] = other.formula().valueAt(other.arguments());
        }
        for (int index = nextMoved(0); index < values.length; index = nextMoved(index + 1)) {
            published[index] = values[index];
            allowed[index] = queries.get(index).bound().at(values[index]);
            moved.accept(queries.get(index), values[index]);
        }
    }

    private void multiply(double[] latest) {
        for (int pair = 0; pair < products.length; pair++) {
            products[pair] = latest[firsts[pair]] * latest[seconds[pair]];
        }
    }

    private void add(double[] weight, int[] product) {
        for (int index = 0; index < weight.length; index++) {
            values[index] += weight[index] * products[product[index]];
        }
    }

    private int nextMoved(int from) {
        for (int index = from; index < values.length; index++) {
            if (Math.abs(values[index] - published[index]) > allowed[index]) {
                return index;
            }
        }
        return values.length;
    }

    private static List<Term> column(List<Parsed> parsed, int column) {
        return parsed.stream()
                .takeWhile(each -> each.terms().size() > column)
                .map(each -> each.terms().get(column))
                .toList();
    }

    private static Pair pair(Term term, Map<String, Integer> items) {
        int first = Objects.requireNonNull(items.get(term.first()));
        int second = Objects.requireNonNull(items.get(term.second()));
        return new Pair(Math.min(first, second), Math.max(first, second));
    }
}
