package io.polyband.job.upgrade;

import io.polyband.clock.TickClock;
import io.polyband.config.TickSettings;
import io.polyband.epoch.Inheritance;
import io.polyband.epoch.Sequencer;
import io.polyband.epoch.Start;
import io.polyband.filter.Filter;
import io.polyband.filter.FilterSettings;
import io.polyband.filter.FilterTimes;
import io.polyband.filter.ItemSnapshot;
import io.polyband.filter.Statement;
import io.polyband.input.BadInputException;
import io.polyband.job.intake.QueryNews;
import io.polyband.job.stage.LaneKeys;
import io.polyband.job.stage.StageBuilder;
import io.polyband.lane.Lanes;
import io.polyband.lane.SavedLane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Brings the old filter's lanes to one time, and sends their items to today's lanes. What is said on the way joins the
 * {@link Inheritance}. Its watermark tells the filter that nothing more will come.
 */
public final class OldFilter extends AbstractStreamOperator<QueryNews>
        implements OneInputStreamOperator<QueryNews, QueryNews> {
    private static final long serialVersionUID = 1L;

    public static final OutputTag<SavedLane> LANES = new OutputTag<>("lanes", TypeInformation.of(SavedLane.class));

    private final TickSettings settings;
    private final Lanes lanes;
    private final LaneKeys keys = new LaneKeys(Lanes.FIRST);

    private transient ValueState<byte[]> laneState;
    private transient MapState<String, byte[]> itemState;
    private transient BroadcastState<String, byte[]> liveQueries;

    public OldFilter(TickSettings settings, Lanes lanes) {
        this.settings = settings;
        this.lanes = lanes;
    }

    public static SingleOutputStreamOperator<QueryNews> add(
            DataStream<QueryNews> news, TickSettings settings, Lanes lanes) {
        return news.keyBy(any -> 0, Types.INT)
                .transform("upgrade-filter", news.getType(), new OldFilter(settings, lanes))
                .uid("filter")
                .setParallelism(1)
                .setMaxParallelism(Lanes.FIRST.count())
                .setBufferTimeout(StageBuilder.AT_ONCE);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        laneState = context.getKeyedStateStore().getState(new ValueStateDescriptor<>("lane", bytes));
        itemState = context.getKeyedStateStore()
                .getMapState(new MapStateDescriptor<>("items", StringSerializer.INSTANCE, bytes));
        liveQueries = context.getOperatorStateStore()
                .getBroadcastState(new MapStateDescriptor<>("live-queries", StringSerializer.INSTANCE, bytes));
    }

    @Override
    public void open() {
        // Only the subtask that hears of the start has anything to send.
        int subtasks = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
        if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask()
                != KeyGroupRangeAssignment.assignKeyToParallelOperator(0, Lanes.FIRST.count(), subtasks)) {
            emitDone();
        }
    }

    @Override
    public void processElement(StreamRecord<QueryNews> element) throws Exception {
        Start start = element.getValue().start();
        if (start != null && start.inheritance() != null) {
            element.replace(QueryNews.of(new Start(start.run(), start.onlyIds(), handOver(start.inheritance()))));
        }
        output.collect(element);
        if (start != null) {
            emitDone();
        }
    }

    @Override
    public void processWatermark(Watermark mark) {}

    private void emitDone() {
        output.emitWatermark(new Watermark(Long.MAX_VALUE - 1));
    }

    private Inheritance handOver(Inheritance from) throws Exception {
        if (getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks() > 1) {
            throw new SuppressRestartsException(
                    new BadInputException("older state opens only while upgrade-filter has a parallelism of 1"));
        }
        long clock = from.clock().time();
        long latest = TickClock.NONE;
        FilterTimes times = new FilterTimes(clock, TickClock.NONE, TickClock.NONE);
        Map<Integer, FilterTimes> old = new TreeMap<>();
        for (int lane : Lanes.FIRST.all().toArray()) {
            setCurrentKey(keys.of(lane));
            OldState.Lane saved = new OldState(laneState.value()).lane();
            old.put(lane, saved.times());
            latest = Math.max(latest, saved.latest());
            times = new FilterTimes(
                    clock,
                    Math.max(times.droppedUntil(), saved.times().droppedUntil()),
                    Math.max(times.lostUntil(), saved.times().lostUntil()));
        }
        for (int lane : lanes.all().toArray()) {
            output.collect(LANES, new StreamRecord<>(new SavedLane(lane, times, List.of())));
        }

        List<Statement> statements = new ArrayList<>(from.statements());
        for (Map.Entry<Integer, FilterTimes> lane : old.entrySet()) {
            setCurrentKey(keys.of(lane.getKey()));
            Map<Integer, List<ItemSnapshot>> byLane = catchUp(lane.getValue(), clock, statements).stream()
                    .collect(Collectors.groupingBy(item -> lanes.of(item.item())));
            for (Map.Entry<Integer, List<ItemSnapshot>> part : byLane.entrySet()) {
                output.collect(LANES, new StreamRecord<>(new SavedLane(part.getKey(), times, part.getValue())));
            }
            laneState.clear();
            itemState.clear();
        }
        liveQueries.clear();
        // If the lanes were level, the filter will say all that there is to say.
        return new Inheritance(
                from.published(),
                new Sequencer.State(clock, latest),
                from.inForce(),
                from.pending(),
                from.published() == clock ? List.of() : statements,
                from.totals());
    }

    /** The items of the current lane, as of {@code clock}. */
    private List<ItemSnapshot> catchUp(FilterTimes times, long clock, List<Statement> said) throws Exception {
        Filter filter = new Filter(new FilterSettings(settings.silences(), 0, Filter.NEVER), said::add);
        filter.restore(times);
        for (byte[] saved : itemState.values()) {
            ItemSnapshot item = new OldState(saved).item();
            filter.restore(item, true);
            if (times.clock() < clock) {
                filter.watch(item.item());
            }
        }
        filter.advance(clock);
        List<ItemSnapshot> items = new ArrayList<>();
        filter.snapshotChanges(gone -> {}, items::add);
        return items;
    }
}
