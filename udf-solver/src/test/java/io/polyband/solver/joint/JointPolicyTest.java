package io.polyband.solver.joint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.polyband.band.BandSettings;
import io.polyband.band.ExactPolicy;
import io.polyband.coordinator.Result;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import io.polyband.solver.Replay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JointPolicyTest {
    private static final List<String> ITEMS = List.of("a", "b", "c", "d");
    private static final double[] PRICES = {100, 50, 200, 80};

    @Test
    void comesNearTheOptimumForALinearQueryOverItemsOfUnequalPace() {
        // Minimising Σ σ²/b² with Σ b = 1 gives b ∝ σ^(2/3), and (Σ σ^(2/3))³ messages a step.
        double[] steps = {0.1, 0.01, 0.01, 0.001};
        double sum = 0;
        for (double step : steps) {
            sum += Math.cbrt(step * step);
        }
        double optimum = 50_000 * Math.pow(sum, 3);

        Replay replay = joint(Query.of("q", "a + b + c + d", Bound.absolute(1)), walk(50_000, PRICES, steps, 0));

        assertThat((double) replay.messages()).isCloseTo(optimum, withinPercentage(25));
    }

    @Test
    void aFormulaWhoseItemsOnlyChangePlacesKeepsWhatWasSolvedForIt() {
        PricedItem a = new PricedItem("a");
        PricedItem b = new PricedItem("b");
        Constraint before = new Constraint(Formula.parse("2*a + b^2"), new PricedItem[] {a, b}, Bound.absolute(1));
        before.price = 7;
        before.bend[1] = 3;
        Constraint traded = new Constraint(Formula.parse("b^2 + 5*a"), new PricedItem[] {b, a}, Bound.absolute(1));
        Constraint other = new Constraint(Formula.parse("b^2"), new PricedItem[] {b}, Bound.absolute(1));

        assertThat(traded.inherit(before)).isTrue();
        assertThat(traded.price).isEqualTo(7);
        assertThat(traded.bend).containsExactly(3, 0);
        assertThat(other.inherit(before)).isFalse();
    }

    @Test
    void anOilSpillCostsTheSameWhereverItLies() {
        Query area = Query.of("area", "pi*((a - b)^2 + (c - d)^2)", Bound.parse("1%", null));
        double[] steps = {0.3, 0.1, 0.3, 0.1};

        int near = joint(area, walk(20_000, new double[] {600, 0, 800, 0}, steps, 0))
                .messages();
        int far = joint(area, walk(20_000, new double[] {500_600, 500_000, 500_800, 500_000}, steps, 0))
                .messages();

        assertThat((double) far).isCloseTo(near, withinPercentage(20));
        assertThat(near).isLessThan(8_000);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-9, 1e-6, 0.01, 0.3, 3, 10, 30})
    void noBoundMakesItSendMuchMoreThanExact(double bound) {
        Query query = Query.of("q", "a*b - c*d", Bound.absolute(bound));
        List<Tick> ticks = walk(2_000, PRICES, new double[] {0.1, 0.05, 0.2, 0.08}, 0);

        int exact = Replay.of(List.of(query), ticks, new ExactPolicy(), () -> 0).messages();

        assertThat((double) joint(query, ticks).messages()).isLessThan(1.03 * exact);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.5, -0.5})
    void withNoFeedbackAtAllSourcesKeepTheBoundThroughAMarketMove(double move) {
        List<Tick> ticks = walk(20_000, PRICES, new double[] {0.01, 0.005, 0.02, 0.008}, move);
        AtomicInteger bands = new AtomicInteger();

        Replay replay = Replay.of(
                List.of(Query.of("q", "a*b + c*d", Bound.absolute(210))),
                ticks,
                new JointPolicy(0),
                () -> bands.incrementAndGet() <= ITEMS.size() ? 0 : Filter.NEVER);

        assertThat(replay.audit()).isEqualTo(new Audit.Report(0, 1, null));
        assertThat(replay.messages()).isLessThan(ticks.size() / (move < 0 ? 50 : 4));
    }

    @Test
    void anAlertStaysDecidedNearItsThresholdAndCostsNothingFarFromIt() {
        List<Tick> ticks = walk(20_000, PRICES, new double[] {0.01, 0.005, 0.02, 0.008}, 0);

        Replay near = withAlert(21_020, ticks);

        assertThat(near.results())
                .extracting(result -> result.alerts().get("alert"))
                .containsOnly(Alert.Verdict.YES, Alert.Verdict.NO);
        assertThat(near.audit().violations()).isZero();
        assertThat(withAlert(5_000, ticks).messages())
                .isEqualTo(byDefault(Query.of("q", "a*b + c*d", Bound.absolute(210)), ticks)
                        .messages());
    }

    @Test
    void anItemThatNeverTicksDoesNotKeepTheOthersAtBandZero() {
        List<Tick> ticks = walk(5_000, PRICES, new double[] {0.01, 0.005, 0.02, 0.008}, 0);

        Replay replay = Replay.of(
                List.of(Query.of("q", "a*b + missing", Bound.absolute(50))), ticks, new JointPolicy(0), () -> 0);

        assertThat(replay.results()).extracting(Result::status).containsOnly(Result.Status.UNKNOWN);
        assertThat(replay.messages()).isLessThan(300);
    }

    @Test
    void aRemovedQueryFreesItsItemsBands() {
        JointPolicy policy = new JointPolicy(0);
        Map<String, Band> bands = new HashMap<>();
        policy.put(Query.of("q", "a*b", Bound.absolute(50)));
        ITEMS.forEach(item -> policy.observe(new Statement(item, 0, Statement.Kind.REFRESH, 100, 0, false, 1)));
        policy.plan(0, bands::put);
        assertThat(bands).containsOnlyKeys("a", "b").doesNotContainValue(Band.EXACT);

        policy.remove("q");
        policy.plan(1, bands::put);

        assertThat(bands.values()).containsOnly(Band.EXACT);
    }

    @Test
    void aFreshPolicyAsksForAboutTheBandsThatWereSaved() {
        Random random = new Random(1);
        JointPolicy policy = new JointPolicy(1);
        for (int query = 0; query < 2_000; query++) {
            String sum = IntStream.range(0, 6)
                    .mapToObj(term -> "x" + random.nextInt(50) + "*y" + random.nextInt(50))
                    .collect(Collectors.joining(" + "));
            policy.put(Query.of("q" + query, sum, new Bound(1, 0)));
        }
        // Bands of 0.2% use two fifths of each bound.
        for (int item = 0; item < 100; item++) {
            String name = (item < 50 ? "x" : "y") + item % 50;
            policy.observe(new Statement(name, 0, Statement.Kind.REFRESH, 100, 0.2, false, 0));
        }

        Map<String, Band> bands = new HashMap<>();
        policy.plan(0, bands::put);

        assertThat(bands.values())
                .hasSize(100)
                .allSatisfy(band -> assertThat(band.width()).isBetween(0.1, 0.4));
    }

    private static Replay withAlert(double threshold, List<Tick> ticks) {
        Query query =
                Query.of("q", "a*b + c*d", Bound.absolute(210), null, List.of(new Alert("alert", true, threshold)));
        return byDefault(query, ticks);
    }

    private static Replay byDefault(Query query, List<Tick> ticks) {
        return Replay.of(List.of(query), ticks, Policies.create(BandSettings.DEFAULTS), () -> 0);
    }

    private static Replay joint(Query query, List<Tick> ticks) {
        Replay replay = Replay.of(List.of(query), ticks, new JointPolicy(0), () -> 0);
        assertThat(replay.audit()).isEqualTo(new Audit.Report(0, 1, null));
        return replay;
    }

    /** Four random walks, which together also move by {@code move} of their starting values. */
    private static List<Tick> walk(int length, double[] starts, double[] steps, double move) {
        Random random = new Random(1);
        double[] values = starts.clone();
        List<Tick> ticks = new ArrayList<>();
        for (int ts = 0; ts < length; ts++) {
            for (int item = 0; item < values.length; item++) {
                ticks.add(new Tick(ITEMS.get(item), ts, values[item]));
                values[item] += steps[item] * random.nextGaussian() + move * starts[item] / length;
            }
        }
        return ticks;
    }
}
