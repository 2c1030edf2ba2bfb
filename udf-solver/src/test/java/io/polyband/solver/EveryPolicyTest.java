package io.polyband.solver;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.band.Policy;
import io.polyband.coordinator.Result;
import io.polyband.expression.Extremes;
import io.polyband.expression.RandomFormula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Odd and large input. The sizes are such that a cost of their square would never come to an end. */
class EveryPolicyTest {
    private static final List<String> POLYNOMIALS = List.of("a", "b^2", "1e6*a - 1e6*c", "a*b + c*d", "a*b*c*d");

    private final Random random = new Random(3);
    private final Map<String, Band> bands = new HashMap<>();

    @ParameterizedTest
    @EnumSource
    void aConstantIsOkAndTakesNoPartInTheBands(PolicyName name) {
        List<Query> queries = List.of(
                Query.of("limit", "5000", new Bound(1, 0), null, List.of(new Alert("call", false, 6000))),
                Query.of("q", "x", Bound.absolute(1)));

        Replay replay = Replay.of(queries, List.of(new Tick("x", 1, 5), new Tick("x", 2, 9)), policy(name), () -> 0);

        assertThat(replay.results())
                .filteredOn(result -> result.query().equals("limit"))
                .singleElement()
                .satisfies(result -> {
                    assertThat(result.status()).isEqualTo(Result.Status.OK);
                    assertThat(result.value()).isEqualTo(5000);
                    assertThat(result.alerts()).containsEntry("call", Alert.Verdict.YES);
                });
    }

    @ParameterizedTest
    @EnumSource(names = "EXACT", mode = EnumSource.Mode.EXCLUDE)
    void noNumberIsTooLargeOrTooSmall(PolicyName name) {
        int claims = 0;
        for (int attempt = 0; attempt < 400; attempt++) {
            List<Query> queries =
                    IntStream.range(0, 3).mapToObj(this::extremeQuery).toList();
            for (Result result :
                    Replay.of(queries, extremeTicks(), policy(name), () -> 0).results()) {
                if (result.hasValue()) {
                    assertThat(Double.isFinite(result.value()) && Double.isFinite(result.error()))
                            .as("%s", result)
                            .isTrue();
                    claims++;
                }
            }
        }
        assertThat(claims).isGreaterThan(2_000);
    }

    @ParameterizedTest
    @EnumSource(names = "EXACT", mode = EnumSource.Mode.EXCLUDE)
    void aLongSumGetsBandsWithinItsBound(PolicyName name) {
        int items = 120_000;
        Policy policy = policy(name);
        String sum = IntStream.range(0, items).mapToObj(item -> "x" + item).collect(Collectors.joining("+"));
        policy.put(Query.of("sum", sum, Bound.absolute(items)));
        for (int item = 0; item < items; item++) {
            hear(policy, "x" + item, 0, 100);
            policy.plan(0, bands::put);
        }

        policy.put(Query.of("sum", sum, Bound.absolute(0.85 * items)));
        policy.plan(1, bands::put);

        assertThat(bands.values().stream().mapToDouble(band -> band.at(100)).sum())
                .isBetween(0.7 * items, 0.85 * items);
    }

    @ParameterizedTest
    @EnumSource(names = "EXACT", mode = EnumSource.Mode.EXCLUDE)
    void manyQueriesThatShareAnItemStartAndEndOneByOne(PolicyName name) {
        int queries = 100_000;
        Policy policy = policy(name);
        for (int query = 0; query < queries; query++) {
            policy.put(Query.of("q" + query, "x" + query + " + shared", Bound.absolute(query == 0 ? 0.01 : 1)));
        }
        hear(policy, "shared", 0, 100);
        for (int query = queries - 1; query >= 0; query--) {
            hear(policy, "x" + query, 0, 100);
            policy.plan(0, bands::put);
        }
        assertThat(bands.get("shared").at(100)).isPositive().isLessThan(0.01);

        for (int query = 0; query < queries - 1; query++) {
            policy.remove("q" + query);
        }
        policy.plan(1, bands::put);
        assertThat(bands.get("shared").at(100) + bands.get("x" + (queries - 1)).at(100))
                .isPositive()
                .isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"DUAL_DAB", "OPTIMAL_REFRESH", "AAO"})
    void shortFormulasWithHugeExpansionsAreNotMultipliedOut(PolicyName name) {
        Policy policy = policy(name);
        for (int query = 0; query < 5_000; query++) {
            policy.put(Query.of("q" + query, "(a+b+c+d+e)^14", new Bound(1, 0)));
        }
        policy.put(Query.of("void", "a" + "+((a+b+c+d+e)^14)^0".repeat(20_000), new Bound(1, 0)));
        List.of("a", "b", "c", "d", "e").forEach(item -> hear(policy, item, 0, 1));
        policy.plan(0, bands::put);

        assertThat(bands.get("a").at(1)).isBetween(1e-5, 1e-2);
    }

    @Test
    void underJointABusyItemDoesNotKeepALargeQuietFormulaBeingSolved() {
        Policy policy = policy(PolicyName.JOINT);
        policy.put(Query.of("large", "x" + "+x".repeat(50_000), new Bound(1, 0)));
        policy.put(Query.of("small", "y", Bound.absolute(1)));
        hear(policy, "x", 0, 1);
        for (int ts = 0; ts < 2_000; ts++) {
            hear(policy, "y", ts, 2 * (ts % 2));
            policy.plan(ts, bands::put);
        }

        assertThat(policy.recomputations()).isBetween(2L, 20L);
    }

    private Query extremeQuery(int number) {
        String formula = random.nextBoolean()
                ? RandomFormula.next(random).text()
                : POLYNOMIALS.get(random.nextInt(POLYNOMIALS.size()));
        double size = Math.max(Double.MIN_VALUE, Math.abs(Extremes.next(random)));
        List<Alert> alerts = random.nextBoolean() ? List.of() : List.of(new Alert("a", true, Extremes.next(random)));
        return Query.of(
                "q" + number, formula, random.nextBoolean() ? Bound.absolute(size) : new Bound(size, 0), null, alerts);
    }

    private List<Tick> extremeTicks() {
        double[] values = new double[RandomFormula.ITEMS.size()];
        List<Tick> ticks = new ArrayList<>();
        for (int step = 0; step < 40; step++) {
            int item = step % values.length;
            values[item] = step < values.length || random.nextInt(8) == 0
                    ? Extremes.next(random)
                    : values[item] + (random.nextInt(3) - 1) * Extremes.bandFor(values[item], random);
            ticks.add(new Tick(RandomFormula.ITEMS.get(item), 100_000L * step, values[item]));
        }
        return ticks;
    }

    private static void hear(Policy policy, String item, long ts, double value) {
        policy.observe(new Statement(item, ts, Statement.Kind.REFRESH, value, 0, false, 1));
    }

    private static Policy policy(PolicyName name) {
        return Policies.create(BandSettings.DEFAULTS.withPolicy(name));
    }
}
