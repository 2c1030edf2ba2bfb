package io.polyband.job.filter;

import io.polyband.config.TickSettings;
import io.polyband.delivery.Counts;
import io.polyband.epoch.Cut;
import io.polyband.feed.BandRecord;
import io.polyband.feed.TickJson;
import io.polyband.filter.FilterTimes;
import io.polyband.filter.ItemSnapshot;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.item.ItemState;
import io.polyband.job.intake.BandBatch;
import io.polyband.job.intake.RawRecord;
import io.polyband.job.intake.SetAside;
import io.polyband.job.intake.TickBatch;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.LaneGroup;
import io.polyband.lane.Lanes;
import io.polyband.lane.SavedLane;
import io.polyband.lane.Stated;
import io.polyband.lane.Statements;
import io.polyband.plan.Subscriptions;
import io.polyband.record.LateTick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Hosts a {@link LaneGroup}. Items live on the heap, and those that changed are written to keyed state with their bands
 * at each checkpoint, since a RocksDB access would cost more than all the rest of a tick.
 */
public final class FilterOperator extends Stage<Statements> {
    public static final OutputTag<Outgoing> LATE = new OutputTag<>("late", TypeInformation.of(Outgoing.class));
    public static final OutputTag<Stated> STATED = new OutputTag<>("stated", TypeInformation.of(Stated.class));
    public static final OutputTag<Counts> COUNTS = new OutputTag<>("counts", TypeInformation.of(Counts.class));
    public static final OutputTag<Statement> MESSAGES =
            new OutputTag<>("messages", TypeInformation.of(Statement.class));

    public static final OutputTag<Outgoing> ITEMS = new OutputTag<>("items", TypeInformation.of(Outgoing.class));
    public static final OutputTag<ItemState> ITEM_NEWS =
            new OutputTag<>("item-news", TypeInformation.of(ItemState.class));

    /** Lanes fill unevenly, so they share this much room to spare. */
    private static final int SPARE_ITEMS = 1_024;

    /** The filter's inputs. */
    public record Inputs(
            DataStream<TickBatch> ticks,
            DataStream<BandBatch> bands,
            DataStream<Cut> cuts,
            DataStream<Subscriptions> subscriptions,
            DataStream<SavedLane> inherited) {}

    private final TickSettings settings;
    private final Lanes lanes;
    private final LaneKeys keys;
    private final boolean withMessages;
    private final TickBatch.Names names = new TickBatch.Names();
    private ValueState<byte[]> laneState;
    private MapState<String, byte[]> itemState;
    private LaneGroup group;
    private ItemLister lister;
    private Counter deadLetters;
    private @Nullable RawRecord lastSetAside;
    private volatile long loopDelay;

    private FilterOperator(
            StreamOperatorParameters<Statements> parameters, TickSettings settings, Lanes lanes, boolean withMessages) {
        super(parameters);
        this.settings = settings;
        this.lanes = lanes;
        this.withMessages = withMessages;
        keys = new LaneKeys(lanes);
        input(this::takeTicks);
        input((BandBatch batch) -> batch.bands().forEach(this::takeBand));
        input((Cut cut) -> group.accept(cut));
        epochInput((long epoch, Subscriptions subscriptions) -> group.accept(epoch, subscriptions));
        epochInput((long epoch, SavedLane lane) -> inherit(lane));
    }

    /** Adds the stage. With {@code withMessages}, every statement also goes to {@link #MESSAGES}. */
    public static SingleOutputStreamOperator<Statements> add(
            TickSettings settings, Lanes lanes, boolean withMessages, Inputs from) {
        return new StageBuilder<>("filter", Statements.class, factory(settings, lanes, withMessages))
                .byLane(from.ticks(), lanes, TickBatch::lane)
                .byLane(from.bands(), lanes, BandBatch::lane)
                .from(from.cuts().broadcast())
                .byLane(from.subscriptions(), lanes, Subscriptions::lane)
                .byLane(from.inherited(), lanes, SavedLane::lane)
                .buildKeyed("lanes", lanes);
    }

    public static OperatorFactory<Statements> factory(TickSettings settings, Lanes lanes, boolean withMessages) {
        return new OperatorFactory<>(
                FilterOperator.class, parameters -> new FilterOperator(parameters, settings, lanes, withMessages));
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        laneState = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("lane", bytes));
        itemState = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("items", StringSerializer.INSTANCE, bytes));
        group = new LaneGroup(
                new LaneGroup.Settings(lanes, settings.silences(), room(), settings.maxBehind()),
                task().getIndexOfThisSubtask(),
                task().getNumberOfParallelSubtasks(),
                new Emitter());
        for (int lane : group.lanes().toArray()) {
            setCurrentKey(keys.of(lane));
            byte[] times = laneState.value();
            group.filter(lane).restore(times == null ? FilterTimes.NONE : StateFormat.LANE.read(times));
            for (byte[] item : itemState.values()) {
                group.filter(lane).restore(StateFormat.ITEM.read(item), false);
            }
        }
    }

    @Override
    public void open() {
        ownMetrics().gauge("loopDelayMs", () -> loopDelay);
        deadLetters = ownMetrics().counter("deadLetters");
        lister = new ItemLister(
                group,
                record -> output.collect(ITEMS, new StreamRecord<>(record)),
                state -> output.collect(ITEM_NEWS, new StreamRecord<>(state)));
        every(ItemLister.EVERY_MS, () -> lister.list(now()));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        for (int lane : group.lanes().toArray()) {
            save(
                    keys.of(lane),
                    itemState,
                    group.filter(lane)::snapshotChanges,
                    ItemSnapshot::item,
                    StateFormat.ITEM::write);
            laneState.update(StateFormat.LANE.write(group.filter(lane).times()));
        }
    }

    @Override
    protected void complete(long epoch) {
        group.planned(epoch);
    }

    /** How many items a lane holds that no query reads: a fifth above its share, and its part of the spare room. */
    private int room() {
        return settings.maxItems() == 0 ? 0 : (int) ((1.2 * settings.maxItems() + SPARE_ITEMS) / lanes.count());
    }

    private void takeTicks(TickBatch batch) {
        int lane = batch.lane();
        batch.forEach(names, (tick, rank, origin) -> {
            switch (group.offer(lane, tick, rank)) {
                case LATE -> {
                    lister.log(lane).countLate(tick.item());
                    write(
                            LATE,
                            tick.item(),
                            new LateTick(tick, group.filter(lane).clock()).toJson());
                }
                case TOO_FAR_BEHIND -> {
                    lister.log(lane)
                            .countRefused(tick.item(), "ts is further behind the clock than ticks.max-behind allows");
                    setAside(tick, group.filter(lane).clock(), origin);
                }
                case ON_TIME, DROPPED -> {}
            }
        });
        batch.refused().forEach(tick -> lister.log(lane).countRefused(tick.item(), tick.reason()));
        group.endBatch(lane, batch.reader(), batch.loss());
    }

    private void takeBand(BandRecord band) {
        if (group.apply(band.item(), band.band(), band.run())) {
            loopDelay = now() - band.sentAt();
        }
    }

    private void inherit(SavedLane saved) {
        group.filter(saved.lane()).restore(saved.times());
        saved.items().forEach(item -> group.filter(saved.lane()).restore(item, true));
    }

    /** Makes one dead letter of a record's ticks. The record is missing only if the reader's wall clock is behind this clock. */
    @SuppressWarnings("ReferenceEquality") // The ticks of one record come one after another.
    private void setAside(Tick tick, long clock, @Nullable RawRecord origin) {
        if (origin == null || origin != lastSetAside) {
            lastSetAside = origin;
            String reason = "ts %s is further behind the clock (%s) than ticks.max-behind allows, so '%s' is stale"
                    .formatted(Instant.ofEpochMilli(tick.ts()), Instant.ofEpochMilli(clock), tick.item());
            RawRecord record = origin != null ? origin : new RawRecord("", -1, -1, null, TickJson.write(tick));
            deadLetters.inc();
            write(SetAside.DEAD_LETTERS, null, record.toDeadLetter(reason).toJson());
        }
    }

    private void write(OutputTag<Outgoing> tag, @Nullable String key, byte[] json) {
        output.collect(tag, new StreamRecord<>(new Outgoing(key, json)));
    }

    private final class Emitter implements LaneGroup.Output {
        private final List<Statement> overheard = new ArrayList<>();

        @Override
        public void say(long epoch, Statements statements) {
            emit(epoch, statements);
        }

        @Override
        public void show(Stated stated) {
            output.collect(STATED, new StreamRecord<>(stated));
        }

        @Override
        public void count(long epoch, Counts counts) {
            emit(COUNTS, epoch, counts);
        }

        @Override
        public void overhear(Statement statement) {
            if (withMessages) {
                overheard.add(statement);
            }
        }

        @Override
        public void complete(long epoch) {
            overheard.forEach(statement -> emit(MESSAGES, epoch, statement));
            overheard.clear();
            emitComplete(epoch);
        }
    }
}
