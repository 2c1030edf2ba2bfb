package io.polyband.view.estimate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.polyband.view.field.Value;
import io.polyband.view.where.Where;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class EstimatorTest {
    private static final Gap ONE_SLIDE = new Gap(1, 0);

    private static final OptionalDouble UNTOLD = OptionalDouble.empty();

    private final Random random = new Random(1);

    @Test
    void learnsARateFromChangedOrNotAtUnevenGapsAndFollowsItWhenItChanges() {
        Estimator estimator = new Estimator(Where.ALWAYS);
        History[] keys = new History[40];
        Arrays.fill(keys, History.NONE);

        for (double rate : new double[] {0.02, 0.3, 0.02}) {
            for (int round = 0; round < 40; round++) {
                for (int key = 0; key < keys.length; key++) {
                    double gap = 1 + random.nextInt(10);
                    boolean changed = random.nextDouble() < 1 - Math.exp(-rate * gap);
                    keys[key] =
                            estimator.observe(keys[key], new Gap(gap, 0), number(0), number(changed ? 1 : 0), UNTOLD);
                }
                estimator.refit();
            }
            double learned = Stream.of(keys)
                    .mapToDouble(key -> estimator.expectedChanges(key, ONE_SLIDE))
                    .average()
                    .orElseThrow();
            assertThat(learned).isBetween(0.7 * rate, 1.4 * rate);
        }
    }

    @Test
    void aValueNearTheThresholdIsAtMoreRiskThanOneFarFromIt() {
        Estimator estimator = trained("value > 100", () -> number(random.nextGaussian()));

        assertThat(risk(estimator, number(100.1))).isBetween(0.35, 0.5);
        assertThat(risk(estimator, number(101.1))).isBetween(0.08, 0.25);
        assertThat(risk(estimator, number(120.1))).isLessThan(0.001);
    }

    @Test
    void wholeNumbersOnEitherSideOfAThresholdAreAtTheSameRisk() {
        Estimator estimator = trained("value > 2", () -> number(random.nextBoolean() ? 1 : -1));

        assertThat(risk(estimator, number(2))).isCloseTo(risk(estimator, number(3)), within(0.02));
    }

    @Test
    void aVerdictThatAStableFieldSettlesIsSafe() {
        Estimator estimator = new Estimator(Where.parse("value > 0 or tier = 'gold'", List.of()));
        for (int i = 0; i < 300; i++) {
            estimator.observe(History.NONE, ONE_SLIDE, user(0, "gold"), user(random.nextGaussian(), "gold"), UNTOLD);
            estimator.refit();
        }

        assertThat(risk(estimator, user(0.1, "gold"))).isLessThan(0.01);
        assertThat(risk(estimator, user(0.1, "silver"))).isGreaterThan(0.3);
    }

    @Property(seed = "2", tries = 100)
    void aRiskIsAChanceWhateverTheValues(@ForAll @Size(min = 2) List<Double> values) {
        Estimator estimator = new Estimator(Where.parse("value > 2 and value <= 1e300", List.of()));
        History history = History.NONE;
        for (int i = 1; i < Math.min(values.size(), 12); i++) {
            history = estimator.observe(
                    history,
                    new Gap(Math.pow(10, i - 6), i % 3),
                    number(values.get(i - 1)),
                    number(values.get(i)),
                    values.size() % 2 == 0 ? UNTOLD : OptionalDouble.of(i % 3 * Math.pow(10, i - 7)));
            estimator.refit();
            assertThat(estimator.risk(history, new Gap(i - 1, 0), 1, number(values.get(i))))
                    .isBetween(0.0, 1.0);
        }
    }

    private static Estimator trained(String where, Supplier<Map<String, Value>> afterZero) {
        Estimator estimator = new Estimator(Where.parse(where, List.of()));
        for (int i = 0; i < 300; i++) {
            estimator.observe(History.NONE, ONE_SLIDE, number(0), afterZero.get(), UNTOLD);
            estimator.refit();
        }
        return estimator;
    }

    private static double risk(Estimator estimator, Map<String, Value> values) {
        return estimator.risk(History.NONE, ONE_SLIDE, 1, values);
    }

    private static Map<String, Value> number(double value) {
        return Map.of("value", Value.of(value));
    }

    private static Map<String, Value> user(double value, String tier) {
        return Map.of("value", Value.of(value), "tier", new Value.Text(tier));
    }
}
