package io.polyband.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Statement;
import io.polyband.filter.Statement.Kind;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoordinatorTest {
    private final List<Result> results = new ArrayList<>();
    private final Coordinator coordinator = new Coordinator(results::add);
    private long time;

    @Test
    void publishesOnlyWhenTheIntervalLeavesTheLastResult() {
        coordinator.put(Query.of("q", "2*x", Bound.absolute(10)));
        state("x", 100, 1);
        state("x", 103, 1);
        state("x", 105, 1);

        assertThat(results)
                .extracting(Result::ts, Result::value, Result::error)
                .containsExactly(tuple(1L, 200.0, 10.0), tuple(3L, 210.0, 10.0));
    }

    @Test
    void aBandThatIsTooWideGivesATrueErrorAndSaysSo() {
        coordinator.put(Query.of("q", "2*x", Bound.parse("1%", null)));
        state("x", 100, 5);
        assertThat(last().status()).isEqualTo(Status.DEGRADED);
        assertThat(last().error()).isCloseTo(10, within(1e-9));

        state("x", 100, 0.5);
        assertThat(last().status()).isEqualTo(Status.OK);
    }

    @Test
    void aPercentBoundIsNeverTighterThanItsFloor() {
        coordinator.put(Query.of("q", "x", Bound.parse("1%", 3.0)));
        state("x", 0, 2);

        assertThat(last()).extracting(Result::status, Result::error).containsExactly(Status.OK, 3.0);
    }

    @Test
    void unknownAndStaleResultsNameTheItemsAtFault() {
        coordinator.put(Query.of("q", "x/y", Bound.absolute(1)));
        state("x", 1, 0);
        state("y", 0, 0);
        state("y", 2, 0);
        state("x", Double.NaN, 0);
        state("x", 4, 0);
        coordinator.accept(new Statement("y", 9, Kind.STALE, 2, 0, false, 0));
        coordinator.publish(9);

        assertThat(results)
                .extracting(
                        Result::status,
                        Result::hasValue,
                        result -> result.fault() == null ? null : result.fault().items())
                .containsExactly(
                        tuple(Status.UNKNOWN, false, List.of("y")),
                        tuple(Status.UNKNOWN, false, List.of("x", "y")),
                        tuple(Status.OK, true, null),
                        tuple(Status.UNKNOWN, false, List.of("x")),
                        tuple(Status.OK, true, null),
                        tuple(Status.STALE, true, List.of("y")));
    }

    @Test
    void theErrorStopsShortOfAThresholdSoThatTheAlertIsDecided() {
        coordinator.put(Query.of("q", "x", Bound.absolute(10), null, List.of(new Alert("low", false, 97))));
        state("x", 100, 1);
        state("x", 97.5, 1);
        state("x", 97.5, 0.1);
        state("x", 96, 0.1);

        assertThat(results)
                .extracting(result -> result.alerts().get("low"))
                .containsExactly(Alert.Verdict.NO, Alert.Verdict.UNCERTAIN, Alert.Verdict.NO, Alert.Verdict.YES);
        assertThat(results.get(0).error()).isLessThan(3);
    }

    @Test
    void aReplacedQueryAnswersFromHeldStatementsAndARemovedOneEnds() {
        coordinator.put(Query.of("q", "x", Bound.absolute(1)));
        state("x", 5, 0);
        coordinator.put(Query.of("q", "3*x", Bound.absolute(1), "second", List.of()));
        coordinator.publish(2);
        coordinator.remove("q", 3);
        state("x", 50, 0);

        assertThat(results)
                .extracting(Result::status, Result::revision)
                .containsExactly(tuple(Status.OK, null), tuple(Status.OK, "second"), tuple(Status.REMOVED, "second"));
        assertThat(results.get(1).value()).isEqualTo(15);
        assertThat(coordinator.count(Status.OK)).isZero();
    }

    @Test
    void aSteadyResultIsRepeatedAsOfTheLaterTime() {
        coordinator.put(Query.of("q", "x", Bound.absolute(1)));
        state("x", 5, 0);
        for (int sweep = 0; sweep <= 2 * Coordinator.SWEEPS_BEFORE_REPEAT; sweep++) {
            coordinator.sweep(100 + sweep);
        }

        assertThat(results).extracting(Result::ts).containsExactly(1L, 104L, 108L);
    }

    private void state(String item, double value, double band) {
        coordinator.accept(new Statement(item, ++time, Kind.REFRESH, value, band, false, 1));
        coordinator.publish(time);
    }

    private Result last() {
        return results.get(results.size() - 1);
    }
}
