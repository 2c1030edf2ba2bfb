package io.polyband.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.clock.TickClock;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final QueryChange LIVE = QueryChange.put(Query.of("live", "x", Bound.absolute(1)));

    private Timeline timeline = new Timeline(2, Set.of("file"));

    @Test
    void aTimeIsReleasedWholeOnceEveryLaneHasPassedIt() {
        assertThat(report(0, 30, false, null, statement("x", 20), statement("x", 30)))
                .isEmpty();

        assertThat(report(1, 25, false, null, statement("y", 10), statement("y", 20)))
                .containsExactly(
                        new Step(10, List.of(statement("y", 10)), List.of()),
                        new Step(20, List.of(statement("x", 20), statement("y", 20)), List.of()));
    }

    @Test
    void whatFollowsTheClockIsReleasedOnlyWhenAllLanesRest() {
        report(0, 10, false, null, statement("x", 10));
        report(1, 10, false, null);

        assertThat(report(0, 10, true, null, statement("x", 11))).isEmpty();
        assertThat(report(1, 10, true, null)).extracting(Step::ts).containsExactly(11L);
    }

    @Test
    void queriesStartEvenIfOnlyOtherItemsTick() {
        for (long clock : List.of(10L, 6_000L)) {
            report(0, clock, false, null);
            report(1, clock, false, null);
        }
        report(0, 7_000, false, null);

        assertThat(report(1, 7_000, false, null)).containsExactly(new Step(6_001, List.of(), List.of()));
    }

    @Test
    void aNewQueryStartsOnceTheLastLaneIsStatingItsItems() {
        report(0, 10, false, LIVE, statement("x", 5));
        report(1, 40, false, LIVE);
        report(1, 50, false, null);

        assertThat(report(0, 50, false, null)).containsExactly(new Step(41, List.of(), List.of(LIVE)));
    }

    @Test
    void aRestoredTimelineRepeatsWhatIsInForceAndRemovesWhatTheFileDropped() {
        for (int lane = 0; lane < 2; lane++) {
            report(lane, 10, true, LIVE, statement("x" + lane, 7));
        }
        timeline = Timeline.restore(timeline.snapshot(), Set.of("other"));
        report(0, 20, false, null);

        assertThat(report(1, 20, false, null))
                .containsExactly(new Step(
                        11,
                        List.of(statement("x0", 7), statement("x1", 7)),
                        List.of(QueryChange.remove("file"), LIVE)));
    }

    @Test
    void aQueryThatEndedBeforeTheFirstTickIsRemovedSinceAnEarlierRunMayHavePublishedIt() {
        for (int lane = 0; lane < 2; lane++) {
            report(lane, TickClock.NONE, false, LIVE);
            report(lane, TickClock.NONE, false, QueryChange.remove("live"));
        }
        report(0, 10, false, null, statement("x", 10));

        assertThat(report(1, 10, false, null))
                .containsExactly(new Step(10, List.of(statement("x", 10)), List.of(QueryChange.remove("live"))));
    }

    @Test
    void theItemsOfARemovedQueryAreStatedUntilTheSecondSweep() {
        Demand demand = new Demand(Set.of());
        demand.apply(LIVE);
        demand.apply(QueryChange.remove("live"));

        assertThat(demand.sweep()).isEmpty();
        assertThat(demand.includes("x")).isTrue();
        assertThat(demand.sweep()).containsExactly("x");
        assertThat(demand.includes("x")).isFalse();
    }

    private List<Step> report(int lane, long clock, boolean resting, QueryChange change, Statement... statements) {
        return timeline.accept(new LaneReport(lane, 1, clock, resting, List.of(statements), change, Totals.ZERO));
    }

    private static Statement statement(String item, long ts) {
        return new Statement(item, ts, Statement.Kind.REFRESH, 1, 0, false, 1);
    }
}
