package io.polyband.view.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.polyband.view.local.ViewSpec;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.where.Where;
import io.polyband.view.window.SlidingWindows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final SlidingWindows WINDOWS = new SlidingWindows(240_000, 60_000);
    private static final Where ABOVE = Where.parse("value > " + Simulations.THRESHOLD, List.of());

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void nearAThresholdImpactMakesAtMostHalfTheErrorsOfWbm(int seed) {
        Recording drifting = Simulations.drifting(seed);
        Replay.Summary impact = run(spec(ABOVE, 5, OptionalDouble.empty()), "impact", drifting);
        Replay.Summary wbm = run(spec(ABOVE, 5, OptionalDouble.empty()), "wbm", drifting);

        assertThat(1 - impact.accuracy()).isLessThanOrEqualTo((1 - wbm.accuracy()) / 2);
        assertThat(impact.estimatedAccuracy()).isCloseTo(impact.accuracy(), within(0.07));
    }

    @Test
    void impactLeadsTheRealPoliciesAndEachKnowsItsAccuracy() {
        ViewSpec spec = spec(Where.ALWAYS, 10, OptionalDouble.empty());
        for (Recording recording : List.of(Simulations.normalRates(1), Simulations.shiftingRates(1))) {
            List<Replay.Summary> runs = Stream.of("impact", "wbm", "lru", "random")
                    .map(policy -> run(spec, policy, recording))
                    .toList();
            double ceiling = new Replay(spec, Replay.clairvoyant(spec, recording), recording)
                    .run(true, (answer, lookups) -> {})
                    .accuracy();

            assertThat(runs).allSatisfy(run -> {
                assertThat(run.accuracy())
                        .isLessThanOrEqualTo(runs.get(0).accuracy())
                        .isLessThan(ceiling);
                assertThat(run.estimatedAccuracy()).isCloseTo(run.accuracy(), within(0.07));
                assertThat(run.lookups()).isLessThanOrEqualTo(10L * run.evaluations());
            });
        }
    }

    @Test
    void schedulesAreLearnedWithAndWithoutChangeTimes() {
        ViewSpec spec = spec(Where.ALWAYS, 10, OptionalDouble.empty());
        Recording recording = Simulations.scheduled(1, 300, 0, 1);
        double lru = run(spec, "lru", recording).accuracy();
        Replay.Summary untold = run(spec, "impact", recording);
        List<Replay.Summary> told = Stream.of("impact", "wbm")
                .map(policy -> new Replay(spec, LookupPolicy.named(policy), recording)
                        .withChangeTimes(true)
                        .run(true, (answer, lookups) -> {}))
                .toList();

        assertThat(untold.accuracy()).isGreaterThan(lru + 0.025);
        assertThat(told.get(0).accuracy()).isGreaterThan(lru + 0.17);
        assertThat(told.get(1).accuracy()).isGreaterThan(lru + 0.1);
        assertThat(List.of(untold, told.get(0)))
                .allSatisfy(run -> assertThat(run.estimatedAccuracy()).isCloseTo(run.accuracy(), within(0.07)));
    }

    @Test
    void aReachableTargetIsMetWithLessThanTheBudget() {
        Replay.Summary plain =
                run(spec(Where.ALWAYS, 30, OptionalDouble.of(0.8)), "impact", Simulations.normalRates(1));
        Replay.Summary above = run(spec(ABOVE, 30, OptionalDouble.of(0.97)), "impact", Simulations.drifting(1));

        assertThat(plain.accuracy()).isGreaterThanOrEqualTo(0.8);
        assertThat(plain.lookups()).isLessThan(15L * plain.evaluations());
        assertThat(above.accuracy()).isGreaterThanOrEqualTo(0.97);
        assertThat(above.lookups()).isLessThan(15L * above.evaluations());
    }

    @Test
    void aLookUpGivesTheLatestValueAtTheWindowsEndOrTheFirstBeforeThat() {
        Recording recording = new Recording();
        recording.addEvent(0, "a");
        recording.addValue(180_001, "a", 3);
        recording.addValue(70_000, "a", 1);
        recording.addValue(180_000, "a", 2);
        List<Double> values = new ArrayList<>();

        Replay.Summary summary = new Replay(
                        spec(Where.ALWAYS, 1, OptionalDouble.empty()), LookupPolicy.named("lru"), recording)
                .run(
                        false,
                        (answer, lookups) -> values.add(answer.rows()
                                .get(0)
                                .cached()
                                .fields()
                                .get("value")
                                .number()));

        assertThat(values).containsExactly(1.0, 1.0, 2.0, 3.0);
        assertThat(summary.accuracy()).isEqualTo(1);
    }

    @Test
    void yearsWithoutEventsAreOneEmptyEvaluation() {
        Recording recording = new Recording();
        recording.addEvent(0, "a");
        recording.addEvent(Duration.ofDays(3650).toMillis(), "a");

        assertThat(run(spec(Where.ALWAYS, 1, OptionalDouble.empty()), "impact", recording)
                        .evaluations())
                .isEqualTo(4 + 1 + 4);
    }

    private static ViewSpec spec(Where where, int budget, OptionalDouble accuracy) {
        return new ViewSpec(
                WINDOWS, where, List.of(Recording.FIELD), budget, accuracy, 1000, ViewSpec.Use.WINDOWS, false);
    }

    private static Replay.Summary run(ViewSpec spec, String policy, Recording recording) {
        return new Replay(spec, LookupPolicy.named(policy), recording).run(true, (answer, lookups) -> {});
    }
}
