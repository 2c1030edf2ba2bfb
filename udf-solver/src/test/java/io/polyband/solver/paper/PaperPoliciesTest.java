package io.polyband.solver.paper;

import static io.polyband.band.BandSettings.PolicyName.AAO;
import static io.polyband.band.BandSettings.PolicyName.DUAL_DAB;
import static io.polyband.band.BandSettings.PolicyName.OPTIMAL_REFRESH;
import static io.polyband.band.BandSettings.PolicyName.PERCENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.Backend;
import io.polyband.band.BandSettings.Model;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.band.BandSettings.Rates;
import io.polyband.band.BandSettings.Signs;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.input.BadInputException;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PaperPoliciesTest {
    private static final List<String> FORMULAS = List.of(
            "3*x + 2*y - z",
            "x*y + 4*z",
            "x*y - y*z",
            "(x - y)^2 + z^3",
            "5*x*y - 4*y*x",
            "x/y",
            "(x - y)/z",
            "sqrt(x^2 + y^2 + z^2)",
            "abs(x - y)*z",
            "x^-2 + abs(y)^1.5",
            "0*x + y");

    @Property(tries = 400, seed = "3")
    void withNoDelayEveryDefinedResultIsOkAndTrue(@ForAll long seed, @ForAll Model model, @ForAll Signs signs) {
        Random random = new Random(seed);
        BandSettings settings = new BandSettings(
                pick(random, List.of(OPTIMAL_REFRESH, DUAL_DAB, AAO, PERCENT)),
                0,
                model,
                pick(random, List.of(0.0, 1.0, 20.0)),
                signs,
                pick(random, List.of(Rates.values())),
                Duration.ofMillis(40),
                Backend.BUILTIN);
        List<Bound> bounds = List.of(Bound.absolute(0.01), Bound.absolute(3), new Bound(2, 0), new Bound(30, 0.5));
        Query[] queries = IntStream.range(0, 3)
                .mapToObj(index -> Query.of("q" + index, pick(random, FORMULAS), pick(random, bounds)))
                .toArray(Query[]::new);
        Loop loop = new Loop(settings, queries);
        Map<String, Double> values = new TreeMap<>(Map.of("x", 2.0, "y", -1.0, "z", 9.0));

        for (int ts = 0; ts < 150; ts++) {
            values.replaceAll((item, value) -> value + random.nextGaussian() * (random.nextInt(30) == 0 ? 3 : 0.05));
            loop.tick(ts, values);
            for (Query query : queries) {
                double truth = query.compile()
                        .valueAt(query.compile().items().stream()
                                .mapToDouble(values::get)
                                .toArray());
                Result result = loop.results.get(query.id());
                assertThat(result.status())
                        .as("%s at %d under %s", query, ts, settings)
                        .isEqualTo(Result.Status.OK);
                assertThat(result.value()).isCloseTo(truth, within(result.error()));
            }
        }
    }

    @Test
    void optimalRefreshRecomputesAtEveryRefreshAndDualDabOnlyOutsideARange() {
        Loop optimal = new Loop(equalRates(OPTIMAL_REFRESH), query("x*y", 5));
        Loop dual = new Loop(equalRates(DUAL_DAB), query("x*y", 5));

        for (Loop loop : List.of(optimal, dual)) {
            loop.tick(0, Map.of("x", 2.0, "y", 2.0));
            loop.tick(1, Map.of("x", 3.1));
        }

        assertThat(optimal.policy.recomputations()).isEqualTo(2);
        assertThat(dual.policy.recomputations()).isEqualTo(1);
        dual.tick(2, Map.of("x", 9.0));
        assertThat(dual.policy.recomputations()).isEqualTo(2);
    }

    @Test
    void aLinearQueryIsNeverRecomputedForItsValues() {
        Loop loop = new Loop(equalRates(OPTIMAL_REFRESH), query("x - y", 2));

        IntStream.range(0, 50).forEach(ts -> loop.tick(ts, Map.of("x", 10.0 * ts, "y", -7.0 * ts)));

        assertThat(loop.policy.recomputations()).isEqualTo(1);
        assertThat(loop.width("x")).isCloseTo(1, within(1e-6));
    }

    /** Under the monotonic model a band grows with the root of its rate. */
    @Test
    void learnsToGiveTheFasterItemTheWiderBand() {
        Loop loop = new Loop(BandSettings.DEFAULTS.withPolicy(DUAL_DAB), query("x + y", 10));
        Random random = new Random(4);
        Map<String, Double> values = new TreeMap<>(Map.of("x", 1e4, "y", 1e4));

        for (int ts = 0; ts < 20_000; ts++) {
            values.replaceAll((item, value) -> value + random.nextGaussian() * (item.equals("x") ? 2.5 : 0.1));
            loop.tick(ts, values);
        }

        assertThat(loop.width("x") / loop.width("y")).isBetween(3.0, 8.0);
    }

    /** The polynomial constraint would allow 1 and 1 here, within which x/y reaches 3. */
    @Test
    void aQuotientTakesTheIntervalConstraint() {
        Loop loop = new Loop(equalRates(OPTIMAL_REFRESH), query("x/y", 0.5));

        loop.tick(0, Map.of("x", 2.0, "y", 2.0));

        assertThat((2 + loop.width("x")) / (2 - loop.width("y"))).isBetween(1.25, 1.5);
    }

    /** A root is steepest towards zero, where the polynomial constraint does not look. */
    @Test
    void aRootTakesTheIntervalConstraint() {
        Loop loop = new Loop(equalRates(OPTIMAL_REFRESH), query("sqrt(x)", 0.65));

        loop.tick(0, Map.of("x", 4.0));

        assertThat(2 - Math.sqrt(4 - loop.width("x"))).isBetween(0.3, 0.65);
    }

    @Test
    void aSourceRechecksItsUnsentValueWhenItsBandShrinks() {
        Loop loop = new Loop(equalRates(DUAL_DAB), query("x", 10));
        loop.tick(0, Map.of("x", 100.0));
        loop.tick(1, Map.of("x", 200.0));
        loop.tick(2, Map.of("x", 208.0));

        loop.put(query("x", 1));
        loop.tick(3, Map.of());

        assertThat(loop.results.get("x").value()).isEqualTo(208);
    }

    @ParameterizedTest
    @EnumSource(names = {"DUAL_DAB", "PERCENT"})
    void anItemWhoseQueryWaitsForAnotherIsQuietedUntilThatOneComes(PolicyName policy) {
        Loop loop = new Loop(equalRates(policy), query("x + y", 1));

        IntStream.range(0, 1_000).forEach(ts -> loop.tick(ts, Map.of("x", (double) ts)));
        loop.tick(1_000, Map.of("y", 1.0));

        assertThat(loop.messages).isLessThan(100);
        assertThat(loop.results.get("x + y").value()).isEqualTo(1_000);
    }

    @Test
    void removingTheTightestQueryWidensTheBand() {
        Loop loop = new Loop(equalRates(DUAL_DAB), query("x", 1), query("2*x", 10));
        loop.tick(0, Map.of("x", 100.0));

        loop.policy.remove("x");
        loop.tick(1, Map.of());

        assertThat(loop.width("x")).isCloseTo(5, within(1e-6));
    }

    /** The first query holds x to 1, so the second can give y 9 where on its own it would give each item 5. */
    @Test
    void aaoHandsOnTheBoundThatAnotherQueryLeavesUnused() {
        Loop each = new Loop(equalRates(DUAL_DAB), query("x", 1), query("x + y", 10));
        Loop together = new Loop(equalRates(AAO), query("x", 1), query("x + y", 10));

        each.tick(0, Map.of("x", 50.0, "y", 50.0));
        together.tick(0, Map.of("x", 50.0, "y", 50.0));

        assertThat(each.width("y")).isCloseTo(5, within(1e-6));
        assertThat(together.width("y")).isCloseTo(9, within(0.05));
    }

    @Test
    void aaoSolvesAgainOnceAPeriod() {
        Loop loop = new Loop(equalRates(AAO), query("x + y", 1));

        IntStream.range(0, 25).forEach(minute -> loop.tick(60_000L * minute, Map.of("x", 5.0 * minute, "y", 1.0)));

        assertThat(loop.policy.recomputations()).isEqualTo(3);
    }

    @Test
    void percentGivesAllItemsNearlyTheWidestShareThatEveryQueryAllows() {
        Loop loop = new Loop(equalRates(PERCENT), query("x + y", 3), query("z", 50));

        loop.tick(0, Map.of("x", 100.0, "y", -200.0, "z", 7.0));

        assertThat(loop.bands).hasSize(3);
        assertThat(loop.bands.values().stream().map(Band::share).distinct())
                .singleElement()
                .satisfies(share -> assertThat(share).isBetween(0.0095, 0.01));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPTIMAL_REFRESH", "DUAL_DAB", "AAO"})
    void sourcesKeepAProductWithinItsBoundWhenNoNewBandsArrive(PolicyName policy) {
        Loop loop = new Loop(equalRates(policy), query("x*y", 100));
        loop.tick(0, Map.of("x", 100.0, "y", 100.0));
        loop.cut = true;

        for (int ts = 1; ts < 500; ts++) {
            loop.tick(ts, Map.of("x", 100 + 0.1 * ts, "y", 100 + 0.07 * ts));
            assertThat(loop.results.get("x*y").error()).isLessThan(101);
        }
        assertThat(loop.refreshes).isLessThan(400);
    }

    @Test
    void aQueryThatTheSolverFailsOnGetsBandZeroAndLeavesOthersAlone() {
        Loop loop = new Loop(withJOptimizer(DUAL_DAB), wide(), query("x*y", 5));
        Map<String, Double> values = new TreeMap<>(Map.of("x", 2.0, "y", 2.0));
        wide().compile().items().forEach(item -> values.put(item, 3.0));

        loop.tick(0, values);

        assertThat(loop.bands.get("s0")).isEqualTo(Band.EXACT);
        assertThat(loop.width("x")).isPositive();
    }

    @Test
    void theCheckNamesAQueryThatIsTooLargeForJOptimizer() {
        assertThatThrownBy(() -> PaperPolicies.check(withJOptimizer(DUAL_DAB), List.of(query("x*y", 5), wide())))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("query 'wide': joptimizer takes at most");
    }

    private static Query wide() {
        String squares = IntStream.range(0, 70).mapToObj(i -> "s" + i + "^2").collect(Collectors.joining("+"));
        return Query.of("wide", squares, Bound.absolute(1));
    }

    private static Query query(String formula, double bound) {
        return Query.of(formula, formula, Bound.absolute(bound));
    }

    private static BandSettings equalRates(PolicyName policy) {
        return settings(policy, Backend.BUILTIN);
    }

    private static BandSettings withJOptimizer(PolicyName policy) {
        return settings(policy, Backend.JOPTIMIZER);
    }

    private static BandSettings settings(PolicyName policy, Backend solver) {
        return new BandSettings(
                policy, 0, Model.MONOTONIC, 5, Signs.DIFFERENT_SUM, Rates.EQUAL, Duration.ofMinutes(10), solver);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
