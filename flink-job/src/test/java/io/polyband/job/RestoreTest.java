package io.polyband.job;

import static io.polyband.job.Chain.RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.job.Chain.Saved;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the stages keep through a snapshot and a restore. */
class RestoreTest {
    private static final Query SUM = Query.of("sum", "a + b + c", Bound.absolute(10));

    private final List<Result> results = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void suppressedValuesAndWaitingTicksSurviveAtAnyParallelism(int parallelism) throws Exception {
        Saved saved;
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("c", 10, 3));
            chain.band("a", Band.fixed(5), RUN);
            chain.ticks(30, new Tick("a", 20, 2), new Tick("a", 30, 6), new Tick("b", 50, 100));
            saved = chain.snapshot();
        }
        assertThat(results).extracting(Result::ts, Result::value).containsExactly(tuple(10L, 6.0));
        results.clear();

        try (Chain chain = started(parallelism, SUM, saved)) {
            chain.ticks(60);
        }

        assertThat(results).extracting(Result::ts, Result::value).containsExactly(tuple(31L, 11.0), tuple(50L, 109.0));
    }

    @Test
    void theClockSurvivesSoAnOldTickIsStillLate() throws Exception {
        Saved saved;
        try (Chain chain = started(1, SUM, null)) {
            chain.ticks(100, new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("c", 10, 3));
            saved = chain.snapshot();
        }
        results.clear();

        try (Chain chain = started(1, SUM, saved)) {
            chain.ticks(200, new Tick("a", 50, 95));
        }

        assertThat(results)
                .extracting(Result::ts, Result::value, Result::late)
                .containsExactly(tuple(101L, 100.0, true));
    }

    @Test
    void aLiveQuerySurvivesAndTheFilesQueriesMayChange() throws Exception {
        Saved saved;
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("held", 10, 7), new Tick("other", 10, 4));
            chain.change(QueryChange.put(Query.of("live", "2*held", Bound.absolute(1))));
            chain.ticks(20);
            saved = chain.snapshot();
        }
        results.clear();

        try (Chain chain = started(3, Query.of("new", "a + other", Bound.absolute(1)), saved)) {
            chain.ticks(30);
        }

        assertThat(results)
                .extracting(
                        Result::query, Result::ts, Result::status, result -> result.hasValue() ? result.value() : null)
                .containsExactlyInAnyOrder(
                        tuple("sum", 21L, Result.Status.REMOVED, null),
                        tuple("live", 21L, Result.Status.OK, 14.0),
                        tuple("new", 21L, Result.Status.OK, 5.0));
    }

    @Test
    void aQueryAddedAfterTheCheckpointStartsAtTheRestoredTime() throws Exception {
        Saved saved;
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1));
            saved = chain.snapshot();
        }

        try (Chain chain = new Chain(2, List.of(SUM), saved, results::add)) {
            chain.change(QueryChange.put(Query.of("live", "a", Bound.absolute(1))));
            chain.start(null);
            chain.ticks(90, new Tick("a", 50, 8));
        }

        assertThat(results)
                .filteredOn(result -> result.query().equals("live"))
                .extracting(Result::ts, Result::value)
                .containsExactly(tuple(11L, 1.0), tuple(50L, 8.0));
    }

    @Test
    void aQueriedItemsFirstTickCountsAfterARestoreAlthoughItsLaneHasDroppedLaterOnes() throws Exception {
        Saved saved;
        try (Chain chain = started(1, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("b", 10, 2));
            chain.ticks(
                    10,
                    IntStream.range(0, 5_000)
                            .mapToObj(number -> new Tick("unread" + number, 90, 0))
                            .toArray(Tick[]::new));
            saved = chain.snapshot();
        }
        try (Chain chain = started(1, SUM, saved)) {
            chain.ticks(100, new Tick("c", 50, 3));
        }

        assertThat(results)
                .last()
                .extracting(Result::ts, Result::status, Result::value)
                .containsExactly(50L, Result.Status.OK, 6.0);
    }

    @Test
    void aBandOfAnEarlierRunIsIgnored() throws Exception {
        try (Chain chain = started(1, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("c", 10, 3));
            chain.band("a", Band.fixed(500), RUN - 1);
            chain.ticks(20, new Tick("a", 20, 100));
        }

        assertThat(results)
                .extracting(Result::status, Result::run)
                .containsExactly(tuple(Result.Status.OK, RUN), tuple(Result.Status.OK, RUN));
    }

    @Test
    void aRefusalOutlivesARestoreUntilAValidRecordComes() throws Exception {
        QueryChange live = QueryChange.put(Query.of("live", "a", Bound.absolute(1)));
        Saved saved;
        try (Chain chain = started(1, SUM, null)) {
            chain.change(live);
            chain.ticks(10, new Tick("a", 10, 1));
            chain.change(QueryChange.refuse("live", "no bound"));
            chain.ticks(20);
            saved = chain.snapshot();
        }
        try (Chain chain = started(2, SUM, saved)) {
            chain.ticks(30);
            chain.change(live);
            chain.ticks(40);
        }

        assertThat(results)
                .filteredOn(result -> result.query().equals("live"))
                .extracting(Result::ts, Result::refused)
                .containsExactly(tuple(10L, null), tuple(11L, "no bound"), tuple(21L, "no bound"), tuple(31L, null));
    }

    @Test
    void aBandOutlivesARestoreAtAnotherParallelism() throws Exception {
        try (Chain chain = started(3, SUM, savedWithABand())) {
            chain.ticks(30, new Tick("a", 20, 2), new Tick("a", 30, 3));

            assertThat(chain.heard.values())
                    .singleElement()
                    .asInstanceOf(InstanceOfAssertFactories.LIST)
                    .containsExactlyInAnyOrder("a", "b", "c");
        }
    }

    @Test
    void aQueryThatHasChangedSinceTheSnapshotDoesNotMeetBandsThatWereNotChosenForIt() throws Exception {
        try (Chain chain = started(1, SUM.withBound(Bound.absolute(0.1)), savedWithABand())) {
            chain.ticks(30, new Tick("a", 20, 2));
        }

        assertThat(results)
                .extracting(Result::ts, Result::status, Result::value)
                .containsExactly(tuple(11L, Result.Status.OK, 6.0), tuple(20L, Result.Status.OK, 7.0));
    }

    private Saved savedWithABand() throws Exception {
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("c", 10, 3));
            chain.band("a", Band.fixed(5), RUN);
            results.clear();
            return chain.snapshot();
        }
    }

    private Chain started(int parallelism, Query query, Saved saved) throws Exception {
        Chain chain = new Chain(parallelism, List.of(query), saved, results::add);
        chain.start(null);
        return chain;
    }
}
