package io.polyband.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.job.wire.Intake;
import io.polyband.job.wire.Lanes;
import io.polyband.job.wire.Publication;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.TickBatch;
import io.polyband.job.wire.WireTypes;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.record.BandRecord;
import io.polyband.record.ResultJson;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The filter on RocksDB, the timeline and the coordinator, each on a harness, through a snapshot and a restore. */
class RestoreTest {
    private static final long RUN = 7;
    private static final Query SUM = Query.of("sum", "a + b + c", Bound.absolute(10));

    private final List<Result> results = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void suppressedValuesAndWaitingTicksSurviveAtAnyParallelism(int parallelism) throws Exception {
        Saved saved;
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("c", 10, 3));
            chain.broadcast(new Intake.NewBand(new BandRecord("a", Band.fixed(5), 1, 10, RUN)));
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
            chain.broadcast(new Intake.Change(QueryChange.put(Query.of("live", "2*held", Bound.absolute(1)))));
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
    void aQueryAddedAfterTheCheckpointStartsAtTheRestoredTimeAlthoughTheTicksAreReadFirst() throws Exception {
        Saved saved;
        try (Chain chain = started(2, SUM, null)) {
            chain.ticks(10, new Tick("a", 10, 1));
            saved = chain.snapshot();
        }

        try (Chain chain = new Chain(2, SUM, saved)) {
            chain.ticks(90, new Tick("a", 50, 8));
            chain.broadcast(new Intake.Change(QueryChange.put(Query.of("live", "a", Bound.absolute(1)))));
            chain.broadcast(new Intake.Start(RUN, null));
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
            chain.broadcast(new Intake.NewBand(new BandRecord("a", Band.fixed(500), 1, 10, RUN - 1)));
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
            chain.broadcast(new Intake.Change(live));
            chain.ticks(10, new Tick("a", 10, 1));
            chain.broadcast(new Intake.Change(QueryChange.refuse("live", "no bound")));
            chain.ticks(20);
            saved = chain.snapshot();
        }
        try (Chain chain = started(2, SUM, saved)) {
            chain.ticks(30);
            chain.broadcast(new Intake.Change(live));
            chain.ticks(40);
        }

        assertThat(results)
                .filteredOn(result -> result.query().equals("live"))
                .extracting(Result::ts, Result::refused)
                .containsExactly(tuple(10L, null), tuple(11L, "no bound"), tuple(21L, "no bound"), tuple(31L, null));
    }

    private Chain started(int parallelism, Query query, Saved saved) throws Exception {
        Chain chain = new Chain(parallelism, query, saved);
        chain.broadcast(new Intake.Start(RUN, null));
        return chain;
    }

    private record Saved(int parallelism, OperatorSubtaskState filters, OperatorSubtaskState timeline) {}

    /** The three operators, with every record passed on by hand. */
    private final class Chain implements AutoCloseable {
        private final List<KeyedTwoInputStreamOperatorTestHarness<Integer, Intake, Intake, LaneReport>> filters =
                new ArrayList<>();
        private final OneInputStreamOperatorTestHarness<LaneReport, Release> timeline;
        private final OneInputStreamOperatorTestHarness<Release, Publication> coordinator;

        Chain(int parallelism, Query query, Saved saved) throws Exception {
            for (int subtask = 0; subtask < parallelism; subtask++) {
                FilterOperator operator = new FilterOperator(
                        ConfigFile.parse("queries: []", List.of("ticks.max-items=1"))
                                .ticks(),
                        Set.copyOf(query.compile().items()));
                var filter = new KeyedTwoInputStreamOperatorTestHarness<>(
                        operator, FilterOperator::key, null, Types.INT, Lanes.KEY_GROUPS, parallelism, subtask);
                filter.setStateBackend(new EmbeddedRocksDBStateBackend());
                OperatorSubtaskState state = saved == null
                        ? null
                        : AbstractStreamOperatorTestHarness.repartitionOperatorState(
                                saved.filters(), Lanes.KEY_GROUPS, saved.parallelism(), parallelism, subtask);
                filters.add(open(filter, WireTypes.LANE_REPORT, state));
            }
            timeline = open(
                    new OneInputStreamOperatorTestHarness<>(new TimelineOperator(Set.of(query.id()))),
                    WireTypes.RELEASE,
                    saved == null ? null : saved.timeline());
            coordinator = open(
                    new OneInputStreamOperatorTestHarness<>(
                            new CoordinatorOperator(List.of(query), Duration.ofDays(1))),
                    WireTypes.PUBLICATION,
                    null);
        }

        /** Sends ticks, and moves the clock to {@code clock}. */
        void ticks(long clock, Tick... ticks) throws Exception {
            Progress progress = new Progress(
                    1_000_000,
                    clock + 1,
                    List.of(1),
                    List.of(new Progress.Partition(0, 0, clock + 1, clock + 1, clock + 1, TickClock.NONE)),
                    Progress.Loss.NONE);
            for (int lane = 0; lane < Lanes.COUNT; lane++) {
                TickBatch.Builder batch = new TickBatch.Builder(lane);
                for (Tick tick : ticks) {
                    if (Lanes.of(tick.item()) == lane) {
                        batch.add(tick, 0, null);
                    }
                }
                filters.get(Lanes.keyGroup(lane) * filters.size() / Lanes.KEY_GROUPS)
                        .processElement1(new Intake.Ticks(batch.build(progress)), 0);
            }
            passOn();
        }

        void broadcast(Intake intake) throws Exception {
            for (var filter : filters) {
                filter.processElement2(intake, 0);
            }
            passOn();
        }

        Saved snapshot() throws Exception {
            OperatorSubtaskState[] states = new OperatorSubtaskState[filters.size()];
            for (int subtask = 0; subtask < states.length; subtask++) {
                states[subtask] = filters.get(subtask).snapshot(1, 1);
            }
            return new Saved(
                    states.length, AbstractStreamOperatorTestHarness.repackageState(states), timeline.snapshot(1, 1));
        }

        @Override
        public void close() throws Exception {
            IOUtils.closeAll(filters);
            IOUtils.closeAll(timeline, coordinator);
        }

        private void passOn() throws Exception {
            for (var filter : filters) {
                for (LaneReport report : drain(filter)) {
                    timeline.processElement(report, 0);
                }
            }
            for (Release release : drain(timeline)) {
                coordinator.processElement(release, 0);
            }
            drain(coordinator)
                    .forEach(record -> results.add(ResultJson.read(
                                    ((Publication.Write) record).record().value())
                            .orElseThrow()));
        }
    }

    private static <T, H extends AbstractStreamOperatorTestHarness<T>> H open(
            H harness, TypeInformation<T> output, OperatorSubtaskState state) throws Exception {
        harness.setup(output.createSerializer(new SerializerConfigImpl()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
        return harness;
    }

    private static <T> List<T> drain(AbstractStreamOperatorTestHarness<T> harness) {
        List<T> output = harness.extractOutputValues();
        harness.getOutput().clear();
        return output;
    }
}
