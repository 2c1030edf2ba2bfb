package io.polyband.job.operator;

import io.polyband.config.TickSettings;
import io.polyband.filter.ItemSnapshot;
import io.polyband.filter.Tick;
import io.polyband.job.intake.SetAside;
import io.polyband.job.wire.Intake;
import io.polyband.job.wire.Lanes;
import io.polyband.job.wire.Outgoing;
import io.polyband.job.wire.StateFormat;
import io.polyband.job.wire.TickBatch;
import io.polyband.job.wire.WireTypes;
import io.polyband.lane.Lane;
import io.polyband.lane.LaneGroup;
import io.polyband.record.BandRecord;
import io.polyband.record.DeadLetter;
import io.polyband.record.LateTick;
import io.polyband.record.TickJson;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hosts the lanes of the filter. Its first input is ticks, keyed by lane; its second is bands and changes of queries,
 * broadcast. Items live on the heap, and those that changed are written to keyed state at each checkpoint, since a
 * RocksDB access would cost more than all the rest of a tick.
 */
public final class FilterOperator extends AbstractStreamOperator<LaneReport>
        implements TwoInputStreamOperator<Intake, Intake, LaneReport> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(FilterOperator.class);
    private static final long SWEEP_MS = 2_000;

    public static final OutputTag<Outgoing> LATE = new OutputTag<>("late", WireTypes.OUTGOING);

    private final TickSettings settings;
    private final Set<String> fileItems;

    private transient ValueState<byte[]> laneState;
    private transient MapState<String, byte[]> itemState;
    private transient BroadcastState<String, byte[]> liveQueries;
    private transient LaneGroup lanes;
    private transient Counter deadLetters;
    private transient @Nullable ConsumerRecord<byte[], byte[]> lastSetAside;
    private transient TickBatch.Names names;
    private transient volatile long loopDelay;

    /** A filter for a job whose configured queries read {@code fileItems}. */
    public FilterOperator(TickSettings settings, Set<String> fileItems) {
        this.settings = settings;
        this.fileItems = fileItems;
    }

    /** The key of a record of the first input. */
    public static int key(Intake ticks) {
        return Lanes.key(((Intake.Ticks) ticks).batch().lane());
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        laneState = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("lane", bytes));
        itemState = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("items", StringSerializer.INSTANCE, bytes));
        liveQueries = context.getOperatorStateStore()
                .getBroadcastState(new MapStateDescriptor<>("live-queries", StringSerializer.INSTANCE, bytes));
        List<QueryChange> live = new ArrayList<>();
        for (Map.Entry<String, byte[]> saved : liveQueries.immutableEntries()) {
            live.add(StateFormat.QUERY.read(saved.getValue()));
        }
        // Lanes fill unevenly, so each has some room to spare.
        int room = settings.maxItems() == 0 ? 0 : (int) (settings.maxItems() * 1.2 / Lanes.COUNT) + Lanes.COUNT;
        lanes = new LaneGroup(
                new LaneGroup.Settings(
                        Lanes::of,
                        fileItems,
                        settings.staleAfter()::millisFor,
                        room,
                        settings.idleAfter().toMillis(),
                        settings.maxBehind()),
                live,
                savedLanes(),
                report -> output.collect(new StreamRecord<>(report)));
    }

    private List<LaneGroup.Saved> savedLanes() throws Exception {
        List<LaneGroup.Saved> savedLanes = new ArrayList<>();
        KeyGroupRange own = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                Lanes.KEY_GROUPS,
                getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks(),
                getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
        for (int number = 0; number < Lanes.COUNT; number++) {
            if (own.contains(Lanes.keyGroup(number))) {
                setCurrentKey(Lanes.key(number));
                byte[] saved = laneState.value();
                List<ItemSnapshot> items = new ArrayList<>();
                for (byte[] item : itemState.values()) {
                    items.add(StateFormat.ITEM.read(item));
                }
                savedLanes.add(new LaneGroup.Saved(
                        number, saved == null ? Lane.State.FRESH : StateFormat.LANE.read(saved), items));
            }
        }
        return savedLanes;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() {
        names = new TickBatch.Names();
        MetricGroup metrics = getMetricGroup().addGroup("polyband");
        metrics.gauge("loopDelayMs", () -> loopDelay);
        deadLetters = metrics.counter("deadLetters");
        getProcessingTimeService().scheduleWithFixedDelay(now -> lanes.sweep(), SWEEP_MS, SWEEP_MS);
    }

    @Override
    public void processElement1(StreamRecord<Intake> element) {
        TickBatch batch = ((Intake.Ticks) element.getValue()).batch();
        Lane lane = lanes.lane(batch.lane());
        batch.forEach(names, (tick, rank, origin) -> {
            switch (lane.offer(tick, rank)) {
                case LATE ->
                    output.collect(
                            LATE,
                            new StreamRecord<>(new Outgoing(tick.item(), new LateTick(tick, lane.time()).toJson())));
                case TOO_FAR_BEHIND -> setAside(tick, lane.time(), origin);
                case ON_TIME, DROPPED -> {}
            }
        });
        lane.accept(batch.progress());
    }

    @Override
    public void processElement2(StreamRecord<Intake> element) throws Exception {
        if (element.getValue() instanceof Intake.NewBand newBand) {
            BandRecord band = newBand.record();
            if (lanes.apply(band.item(), band.band(), band.run())) {
                loopDelay = getProcessingTimeService().getCurrentProcessingTime() - band.sentAt();
            }
        } else if (element.getValue() instanceof Intake.Change change) {
            apply(change.change());
        } else if (element.getValue() instanceof Intake.Start start) {
            for (String id : lanes.liveIds()) {
                if (start.onlyIds() != null && !start.onlyIds().contains(id)) {
                    LOG.warn("The live query '{}' is no longer on the queries topic, so it ends", id);
                    apply(QueryChange.remove(id));
                }
            }
            lanes.start(start.run());
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        for (Lane lane : lanes.lanes()) {
            List<String> gone = new ArrayList<>();
            List<ItemSnapshot> changed = new ArrayList<>();
            setCurrentKey(Lanes.key(lane.number()));
            laneState.update(StateFormat.LANE.write(lane.snapshot(gone::add, changed::add)));
            for (String item : gone) {
                itemState.remove(item);
            }
            for (ItemSnapshot item : changed) {
                itemState.put(item.item(), StateFormat.ITEM.write(item));
            }
        }
    }

    private void apply(QueryChange record) throws Exception {
        QueryChange change = lanes.apply(record).orElse(null);
        if (change != null && change.query() == null) {
            liveQueries.remove(change.id());
        } else if (change != null) {
            liveQueries.put(change.id(), StateFormat.QUERY.write(change));
        }
    }

    /** Makes one dead letter of a record's ticks. The record is missing only if the reader's wall clock is behind this clock. */
    @SuppressWarnings("ReferenceEquality") // The ticks of one record come one after another.
    private void setAside(Tick tick, long clock, @Nullable ConsumerRecord<byte[], byte[]> origin) {
        if (origin == null || origin != lastSetAside) {
            lastSetAside = origin;
            String reason = "ts %s is further behind the clock (%s) than ticks.max-behind allows, so '%s' is stale"
                    .formatted(Instant.ofEpochMilli(tick.ts()), Instant.ofEpochMilli(clock), tick.item());
            DeadLetter letter = DeadLetter.of(
                    origin != null ? origin : new ConsumerRecord<>("", -1, -1, null, TickJson.write(tick)), reason);
            deadLetters.inc();
            output.collect(SetAside.DEAD_LETTERS, new StreamRecord<>(new Outgoing(null, letter.toJson())));
        }
    }
}
