package io.polyband.solver;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.coordinator.Result;
import io.polyband.expression.RandomFormula;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;

/** Random queries over signed values that drift, ramp, jump, touch zero and now and then report NaN. */
record Scenario(Map<Query, RandomFormula> formulas, List<Query> queries, List<Tick> ticks) {

    static Scenario random(Random random) {
        Map<Query, RandomFormula> formulas = new HashMap<>();
        List<Query> queries = new ArrayList<>();
        for (int number = random.nextInt(4); number >= 0; number--) {
            RandomFormula formula = RandomFormula.next(random);
            double size = Math.pow(10, random.nextDouble(-2, 1));
            Bound bound =
                    random.nextBoolean() ? Bound.absolute(size) : new Bound(3 * size, random.nextBoolean() ? 0 : 0.05);
            List<Alert> alerts = random.nextInt(3) == 0
                    ? List.of(new Alert("alert", random.nextBoolean(), random.nextInt(8)))
                    : List.of();
            queries.add(Query.of("q" + number, formula.text(), bound, null, alerts));
            formulas.put(queries.get(queries.size() - 1), formula);
        }
        double[] values = random.doubles(RandomFormula.ITEMS.size(), -3, 10).toArray();
        double[] ramps = random.doubles(values.length, -0.02, 0.02).toArray();
        double noise = Math.pow(10, random.nextDouble(-4, -1));
        List<Tick> ticks = new ArrayList<>();
        for (long ts = 0; ticks.size() < 600; ts += random.nextInt(4)) {
            int item = random.nextInt(values.length);
            int chance = random.nextInt(200);
            values[item] = chance == 0
                    ? 0
                    : chance < 3
                            ? random.nextDouble(-10, 10)
                            : values[item] + ramps[item] + noise * random.nextGaussian();
            ticks.add(new Tick(RandomFormula.ITEMS.get(item), ts, chance == 199 ? Double.NaN : values[item]));
        }
        return new Scenario(formulas, queries, ticks);
    }

    /** Checks the promise at every time at which a tick or a result takes effect, without the product's own audit. */
    void assertNoFalseResult(List<Result> results) {
        for (Query query : queries) {
            NavigableMap<Long, Result> standing = new TreeMap<>();
            for (Result result : results) {
                if (result.query().equals(query.id())) {
                    standing.tailMap(result.ts(), true).clear();
                    standing.put(result.ts(), result);
                }
            }
            assertThat(standing).isNotEmpty();
            TreeSet<Long> times = new TreeSet<>(standing.keySet());
            ticks.forEach(tick -> times.add(tick.ts()));
            Map<String, Double> values = new HashMap<>();
            int next = 0;
            for (long ts : times.tailSet(standing.firstKey())) {
                for (; next < ticks.size() && ticks.get(next).ts() <= ts; next++) {
                    values.put(ticks.get(next).item(), ticks.get(next).value());
                }
                check(
                        query,
                        standing.floorEntry(ts).getValue(),
                        formulas.get(query).at(values),
                        ts);
            }
        }
    }

    private static void check(Query query, Result result, double truth, long ts) {
        if (!result.hasValue()) {
            return;
        }
        boolean covered = Math.abs(truth - result.value()) <= result.error() + 1e-12 * (1 + Math.abs(truth));
        boolean withinBound = result.status() != Result.Status.OK
                || result.error() <= query.bound().at(result.value());
        boolean alertsRight = query.alerts().stream()
                .allMatch(alert -> result.alerts().get(alert.name()) == Alert.Verdict.UNCERTAIN
                        || result.alerts().get(alert.name()) == alert.judge(truth, truth));
        if (!covered || !withinBound || !alertsRight) {
            throw new AssertionError("%s is %s at %d, but the result is %s".formatted(query, truth, ts, result));
        }
    }
}
