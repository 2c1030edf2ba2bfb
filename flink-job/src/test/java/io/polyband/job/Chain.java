package io.polyband.job;

import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.epoch.Cut;
import io.polyband.epoch.Flush;
import io.polyband.epoch.Inheritance;
import io.polyband.epoch.Start;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.job.clock.ClockOperator;
import io.polyband.job.coordinator.CoordinatorOperator;
import io.polyband.job.filter.FilterOperator;
import io.polyband.job.intake.BandBatch;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.intake.ReaderReport;
import io.polyband.job.intake.TickBatch;
import io.polyband.job.planner.PlannerOperator;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.lane.Lanes;
import io.polyband.lane.SavedLane;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.plan.Subscriptions;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.record.ResultJson;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedMultiInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.MultiInputStreamOperatorTestHarness;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/** The stages from the clock to the coordinator on Flink's harnesses and RocksDB, with every record passed on by hand. */
final class Chain implements AutoCloseable {
    static final long RUN = 7;

    private static final Lanes LANES = Lanes.DEFAULT;
    private static final Config CONFIG =
            ConfigFile.parse("queries: []", List.of("ticks.max-items=1", "results.repeat-after=1d"));

    record Saved(
            int parallelism, OperatorSubtaskState clock, OperatorSubtaskState planners, OperatorSubtaskState filters) {}

    /** For each shard, the items of the statements that it has been sent. */
    final Map<Integer, List<String>> heard = new TreeMap<>();

    private final MultiInputStreamOperatorTestHarness<Cut> clock;
    private final List<MultiInputStreamOperatorTestHarness<Plan>> planners = new ArrayList<>();
    private final List<MultiInputStreamOperatorTestHarness<Statements>> filters = new ArrayList<>();

    /** One subtask, which therefore has all shards. */
    private final MultiInputStreamOperatorTestHarness<Outgoing> coordinator;

    private final Consumer<Result> results;
    private long now;

    Chain(int parallelism, List<Query> file, Saved saved, Consumer<Result> results) throws Exception {
        this.results = results;
        clock = open(
                new MultiInputStreamOperatorTestHarness<>(ClockOperator.factory(CONFIG)),
                Cut.class,
                saved == null ? null : saved.clock());
        for (int subtask = 0; subtask < parallelism; subtask++) {
            planners.add(open(
                    keyed(PlannerOperator.factory(file, LANES), parallelism, subtask),
                    Plan.class,
                    part(saved, Saved::planners, parallelism, subtask)));
            filters.add(open(
                    keyed(FilterOperator.factory(CONFIG.ticks(), LANES, false), parallelism, subtask),
                    Statements.class,
                    part(saved, Saved::filters, parallelism, subtask)));
            filters.get(subtask).processWatermark(4, new Watermark(Long.MAX_VALUE - 1));
        }
        coordinator = open(
                new MultiInputStreamOperatorTestHarness<>(CoordinatorOperator.factory(CONFIG, LANES)),
                Outgoing.class,
                null);
    }

    void start(Inheritance inheritance) throws Exception {
        tell(QueryNews.of(new Start(RUN, null, inheritance)));
    }

    void change(QueryChange change) throws Exception {
        tell(new QueryNews(change, null, null));
    }

    void inherit(SavedLane lane) throws Exception {
        byLane(filters, lane.lane()).processElement(4, new StreamRecord<>(lane));
    }

    void band(String item, Band band, long run) throws Exception {
        BandBatch batch = new BandBatch(LANES.of(item), List.of(new BandRecord(item, band, 1, 0, run)));
        byLane(filters, batch.lane()).processElement(1, new StreamRecord<>(batch));
    }

    /** Sends ticks, and moves the clock to {@code time}. The filter hears of the epoch before the ticks reach it. */
    void ticks(long time, Tick... ticks) throws Exception {
        Map<Integer, TickBatch.Builder> batches = new TreeMap<>();
        BitSet sent = new BitSet();
        for (Tick tick : ticks) {
            batches.computeIfAbsent(LANES.of(tick.item()), TickBatch.Builder::new)
                    .add(tick, 0, null);
            sent.set(LANES.of(tick.item()));
        }
        Progress progress = new Progress(
                1_000_000,
                time + 1,
                List.of(1),
                List.of(new Progress.Partition(0, 0, time + 1, time + 1, time + 1, TickClock.NONE)),
                Progress.Loss.NONE);
        clock.processElement(
                0, new StreamRecord<>(new ReaderReport(new Flush(0, sent.toLongArray()), progress, false, List.of())));
        plan();
        for (TickBatch.Builder builder : batches.values()) {
            TickBatch batch = builder.build(0, Progress.Loss.NONE);
            byLane(filters, batch.lane()).processElement(0, new StreamRecord<>(batch));
        }
        publish();
    }

    Saved snapshot() throws Exception {
        return new Saved(filters.size(), clock.snapshot(1, 1), snapshot(planners), snapshot(filters));
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(planners);
        IOUtils.closeAll(filters);
        IOUtils.closeAll(clock, coordinator);
    }

    private void tell(QueryNews news) throws Exception {
        clock.processElement(1, new StreamRecord<>(news));
        plan();
        publish();
    }

    private void plan() throws Exception {
        now += 10;
        clock.setProcessingTime(now);
        Watermark epoch = lastWatermark(clock);
        for (StreamRecord<QueryChange> change : drain(clock, ClockOperator.CHANGES)) {
            byLane(planners, LANES.of(change.getValue().id())).processElement(1, change);
        }
        broadcast(drain(clock, ClockOperator.BRIEFINGS), planners, 0);
        broadcast(drain(clock), filters, 2);
        for (var planner : planners) {
            planner.processWatermark(0, epoch);
            planner.processWatermark(1, epoch);
            planner.processWatermark(2, epoch);
            for (StreamRecord<Subscriptions> record : drain(planner, PlannerOperator.SUBSCRIPTIONS)) {
                byLane(filters, record.getValue().lane()).processElement(3, record);
            }
            broadcast(drain(planner), List.of(coordinator), 0);
        }
        for (var filter : filters) {
            filter.processWatermark(3, epoch);
        }
        coordinator.processWatermark(0, epoch);
    }

    private void publish() throws Exception {
        long epoch = Long.MAX_VALUE;
        for (var filter : filters) {
            epoch = Math.min(epoch, lastWatermark(filter).getTimestamp());
            for (StreamRecord<Statements> said : drain(filter)) {
                said.getValue()
                        .statements()
                        .forEach(statement -> heard.computeIfAbsent(
                                        said.getValue().shard(), shard -> new ArrayList<>())
                                .add(statement.item()));
                coordinator.processElement(1, said);
            }
        }
        coordinator.processWatermark(1, new Watermark(epoch));
        drain(coordinator)
                .forEach(record -> results.accept(
                        ResultJson.read(record.getValue().value()).orElseThrow()));
    }

    private static <T> T byLane(List<T> subtasks, int lane) {
        return subtasks.get(LANES.subtask(lane, subtasks.size()));
    }

    private static void broadcast(
            List<? extends StreamRecord<?>> records,
            List<? extends MultiInputStreamOperatorTestHarness<?>> to,
            int input)
            throws Exception {
        for (var subtask : to) {
            for (StreamRecord<?> record : records) {
                subtask.processElement(input, record);
            }
        }
    }

    private static Watermark lastWatermark(AbstractStreamOperatorTestHarness<?> harness) {
        return harness.getOutput().stream()
                .filter(Watermark.class::isInstance)
                .map(Watermark.class::cast)
                .reduce(Watermark.UNINITIALIZED, (earlier, later) -> later);
    }

    private static <T> List<StreamRecord<T>> drain(AbstractStreamOperatorTestHarness<T> harness) {
        List<StreamRecord<T>> records = List.copyOf(harness.getRecordOutput());
        harness.getOutput().removeIf(StreamRecord.class::isInstance);
        return records;
    }

    private static <T> List<StreamRecord<T>> drain(AbstractStreamOperatorTestHarness<?> harness, OutputTag<T> tag) {
        Queue<StreamRecord<T>> output =
                Objects.requireNonNullElseGet(harness.getSideOutput(tag), ConcurrentLinkedQueue::new);
        List<StreamRecord<T>> records = List.copyOf(output);
        output.clear();
        return records;
    }

    private static <T> MultiInputStreamOperatorTestHarness<T> keyed(
            OperatorFactory<T> factory, int parallelism, int subtask) throws Exception {
        var harness =
                new KeyedMultiInputStreamOperatorTestHarness<Integer, T>(factory, LANES.count(), parallelism, subtask);
        harness.getStreamConfig().setStateKeySerializer(IntSerializer.INSTANCE);
        harness.getStreamConfig().serializeAllConfigs();
        harness.setStateBackend(new EmbeddedRocksDBStateBackend());
        return harness;
    }

    private static OperatorSubtaskState part(
            Saved saved, Function<Saved, OperatorSubtaskState> stage, int parallelism, int subtask) {
        return saved == null
                ? null
                : AbstractStreamOperatorTestHarness.repartitionOperatorState(
                        stage.apply(saved), LANES.count(), saved.parallelism(), parallelism, subtask);
    }

    private static OperatorSubtaskState snapshot(List<? extends AbstractStreamOperatorTestHarness<?>> subtasks)
            throws Exception {
        List<OperatorSubtaskState> states = new ArrayList<>();
        for (var subtask : subtasks) {
            states.add(subtask.snapshot(1, 1));
        }
        return AbstractStreamOperatorTestHarness.repackageState(states.toArray(OperatorSubtaskState[]::new));
    }

    private static <T> MultiInputStreamOperatorTestHarness<T> open(
            MultiInputStreamOperatorTestHarness<T> harness, Class<T> output, OperatorSubtaskState state)
            throws Exception {
        harness.setup(TypeInformation.of(output).createSerializer(new SerializerConfigImpl()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
        return harness;
    }
}
