package io.polyband.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How queries come and go while ticks flow. */
class SubscriptionTest {
    private final List<Result> results = new ArrayList<>();

    @Test
    void aShardHearsOnlyTheItemsOfItsOwnQueries() throws Exception {
        List<Query> queries = IntStream.range(0, 40)
                .mapToObj(number -> query("q" + number, "x" + number))
                .toList();
        try (Chain chain = new Chain(4, queries, null, results::add)) {
            chain.start(null);
            chain.ticks(
                    10,
                    IntStream.range(0, 40)
                            .mapToObj(number -> new Tick("x" + number, 10, 1))
                            .toArray(Tick[]::new));

            assertThat(chain.heard).hasSize(4);
            assertThat(chain.heard.values().stream().flatMap(List::stream))
                    .hasSize(40)
                    .doesNotHaveDuplicates();
        }
        assertThat(results).hasSize(40).allMatch(result -> result.status() == Result.Status.OK);
    }

    @Test
    void aReplacedQueryPassesFromOneItemToAnotherWithNoGapAndTheOldOneFallsSilent() throws Exception {
        try (Chain chain = new Chain(3, List.of(), null, results::add)) {
            chain.start(null);
            chain.change(QueryChange.put(query("q", "x")));
            chain.ticks(10, new Tick("x", 10, 1), new Tick("y", 10, 50));
            chain.change(QueryChange.put(query("q", "y")));
            chain.ticks(20);
            chain.heard.clear();
            chain.ticks(30, new Tick("x", 25, 9));

            assertThat(chain.heard).isEmpty();
        }
        assertThat(results).extracting(Result::ts, Result::value).containsExactly(tuple(10L, 1.0), tuple(11L, 50.0));
    }

    @Test
    void queriesStartEvenIfOnlyOtherItemsTick() throws Exception {
        try (Chain chain = new Chain(1, List.of(query("q", "x")), null, results::add)) {
            chain.start(null);
            for (long time : List.of(10L, 6_000L, 7_000L)) {
                chain.ticks(time);
            }
        }
        assertThat(results)
                .extracting(Result::ts, Result::status)
                .containsExactly(tuple(6_001L, Result.Status.UNKNOWN));
    }

    @Test
    void aQueryThatEndedBeforeTheFirstTickIsRemovedSinceAnEarlierRunMayHavePublishedIt() throws Exception {
        try (Chain chain = new Chain(2, List.of(), null, results::add)) {
            chain.change(QueryChange.put(query("q", "x")));
            chain.change(QueryChange.remove("q"));
            chain.start(null);
            chain.ticks(10, new Tick("x", 10, 1));
        }
        assertThat(results).extracting(Result::ts, Result::status).containsExactly(tuple(10L, Result.Status.REMOVED));
    }

    @Test
    void aRemovalThatASnapshotFindsUnpublishedIsPublishedByTheNextRun() throws Exception {
        Chain.Saved saved;
        try (Chain chain = new Chain(2, List.of(), null, result -> {})) {
            chain.start(null);
            chain.change(QueryChange.put(query("q", "x")));
            chain.ticks(10, new Tick("x", 10, 1));
            chain.change(QueryChange.remove("q"));
            saved = chain.snapshot();
        }
        try (Chain chain = new Chain(1, List.of(), saved, results::add)) {
            chain.start(null);
            chain.ticks(20);
        }
        assertThat(results).extracting(Result::ts, Result::status).containsExactly(tuple(11L, Result.Status.REMOVED));
    }

    private static Query query(String id, String expression) {
        return Query.of(id, expression, Bound.absolute(1));
    }
}
