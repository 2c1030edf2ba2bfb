package io.polyband.job.view;

import io.polyband.clock.TickClock;
import io.polyband.config.view.ViewSettings;
import io.polyband.filter.Filter;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.EventBatch;
import io.polyband.lane.Lanes;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.KeyCounter;
import java.io.DataInput;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Counts a view's events in parallel, and sends on each window's candidates. Flink's key is the lane, and an event's key
 * is the namespace of its state and timers. The clock of the events leaves here as a watermark, at each window's end.
 */
final class CountOperator extends AbstractStreamOperator<ViewInput>
        implements OneInputStreamOperator<EventBatch, ViewInput>, Triggerable<Integer, String> {
    /** Under {@code emit: events}, the events on their way to be joined. */
    static final OutputTag<EventBatch> EVENTS = new OutputTag<>("events", TypeInformation.of(EventBatch.class));

    private static final long serialVersionUID = 1L;
    private static final int MOST_COUNTS_ON_HEAP = 250_000;

    private final ViewSettings settings;
    private final long idleAfter;

    private transient ViewSpec spec;
    private transient TickClock clock;
    private transient ListState<byte[]> savedClocks;
    private transient MapStateDescriptor<Long, byte[]> steps;
    private transient InternalTimerService<String> timers;
    private transient PaneCounts counts;
    private transient LaneList<KeyCount> savedCounts;

    /** No later event has been counted in the state. */
    private transient long storedUpTo;

    private transient Map<Integer, Asker> askers;

    /** The end of the last window that has closed. */
    private transient long closed;

    private transient Counter events;
    private transient Counter lateEvents;

    /** A reader sends a batch to every lane in turn, so after this lane's the subtask has all that its progress covers. */
    private transient int lastLane;

    private transient long lastOccupied;

    CountOperator(ViewSettings settings, Duration idleAfter) {
        this.settings = settings;
        this.idleAfter = idleAfter.toMillis();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        savedClocks = context.getOperatorStateStore().getUnionListState(Stored.list("clock"));
        long time = TickClock.NONE;
        long newest = TickClock.NONE;
        long slowest = Long.MAX_VALUE;
        for (byte[] saved : savedClocks.get()) {
            DataInput in = new Stored.Input(saved);
            long own = in.readLong();
            time = Math.max(time, own);
            slowest = Math.min(slowest, own);
            newest = Math.max(newest, in.readLong());
        }
        clock = new TickClock(idleAfter, Filter.NEVER, time, newest);
        storedUpTo = newest;
        spec = ViewParts.spec(settings);
        // A window that only some subtasks had closed is still open where it is evaluated.
        closed = closedBy(Math.min(time, slowest));
        counts = new PaneCounts(spec.windows());
        savedCounts = new LaneList<>(this, context, Stored.name("panes", spec.windows()), Stored.COUNT);
        savedCounts.restore(count -> counts.add(count.key(), count.latest(), count.count()));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        DataOutputSerializer out = Stored.output();
        out.writeLong(clock.time());
        out.writeLong(clock.latest());
        savedClocks.update(List.of(out.getCopyOfBuffer()));
        counts.forEach(count -> savedCounts.add(count.key(), count));
        savedCounts.save();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() throws Exception {
        super.open();
        steps = Stored.map(Stored.name("steps", spec.windows()), LongSerializer.INSTANCE);
        timers = getInternalTimerService("windows", StringSerializer.INSTANCE, this);
        askers = new HashMap<>();
        events = ViewMetrics.group(getMetricGroup(), settings.id()).counter("events");
        lateEvents = ViewMetrics.group(getMetricGroup(), settings.id()).counter("lateEvents");
        TaskInfo task = getRuntimeContext().getTaskInfo();
        lastLane = IntStream.of(LaneList.lanesOf(this)).max().orElseThrow();
        // Every subtask has the same clock but for a moment, so one speaks for all.
        if (task.getIndexOfThisSubtask() == 0) {
            getProcessingTimeService()
                    .scheduleWithFixedDelay(
                            now -> output.collect(ClockFeedback.PACING, new StreamRecord<>(clock.pacing())),
                            0,
                            ClockFeedback.EVERY_MS);
        }
        lastOccupied = Long.MIN_VALUE;
    }

    @Override
    public void processElement(StreamRecord<EventBatch> element) throws Exception {
        EventBatch batch = element.getValue();
        if (batch.events().length > 0) {
            take(batch);
        }
        if (batch.lane() == lastLane) {
            clock.update(Objects.requireNonNull(batch.progress()));
            long end = closedBy(clock.time());
            if (end != TickClock.NONE && end - 1 > timers.currentWatermark()) {
                counts.flush(end, this::close);
                closed = end;
                super.processWatermark(new Watermark(end - 1));
            }
        }
    }

    private long closedBy(long time) {
        return time == TickClock.NONE
                ? TickClock.NONE
                : spec.windows().endAfter(time + 1) - spec.windows().slide();
    }

    private void take(EventBatch batch) throws Exception {
        List<KeyedEvent> unpacked = batch.unpack();
        events.inc(unpacked.size());
        for (KeyedEvent event : unpacked) {
            if (event.ts() < closed) {
                lateEvents.inc();
            }
            counts.add(event.key(), event.ts(), 1);
        }
        if (counts.size() > MOST_COUNTS_ON_HEAP) {
            counts.flush(Long.MAX_VALUE, this::store);
        }
        if (settings.emit() == ViewSettings.Emit.EVENTS) {
            long turn = settings.onMiss() == null
                    ? 0
                    : askers.computeIfAbsent(batch.lane(), lane -> new Asker())
                            .ask(
                                    unpacked,
                                    event -> spec.windows().endAfter(Math.max(event.ts(), closed)),
                                    System.currentTimeMillis(),
                                    wanted -> output.collect(new StreamRecord<>(wanted)));
            output.collect(EVENTS, new StreamRecord<>(new EventBatch(batch.lane(), batch.events(), null, turn)));
        }
    }

    /** A window that is one pane, and has stayed on the heap, needs no state at all. */
    private void close(KeyCount pane) throws Exception {
        long end = spec.windows().endAfter(pane.latest());
        if (spec.windows().size() == spec.windows().slide()
                && end > closed
                && end - spec.windows().slide() > storedUpTo) {
            send(end, pane);
        } else {
            store(pane);
        }
    }

    private void store(KeyCount pane) throws Exception {
        setCurrentKey(LaneList.keyOf(Lanes.FIRST.of(pane.key())));
        long first = counterOf(pane.key()).add(pane.latest(), pane.count(), closed);
        if (first != KeyCounter.NO_WINDOW) {
            timers.registerEventTimeTimer(pane.key(), first - 1);
            storedUpTo = Math.max(storedUpTo, pane.latest());
        }
    }

    @Override
    public void onEventTime(InternalTimer<Integer, String> timer) throws Exception {
        String key = timer.getNamespace();
        long end = timer.getTimestamp() + 1;
        KeyCount count = counterOf(key).close(key, end);
        if (count == null) {
            return;
        }
        timers.registerEventTimeTimer(key, end + spec.windows().slide() - 1);
        send(end, count);
    }

    private void send(long end, KeyCount count) {
        if (!spec.where().rulesOut(count.count())) {
            output.collect(new StreamRecord<>(new ViewInput.Counted(end, count)));
        } else if (end != lastOccupied) {
            output.collect(new StreamRecord<>(new ViewInput.Occupied(end)));
        }
        lastOccupied = end;
    }

    /** The only watermark from upstream is the end of time, when a job is drained. Open windows are not complete. */
    @Override
    public void processWatermark(Watermark mark) {}

    @Override
    public void onProcessingTime(InternalTimer<Integer, String> timer) {
        throw new IllegalStateException("Windows have no timers in processing time");
    }

    private KeyCounter counterOf(String key) throws Exception {
        return new KeyCounter(
                spec.windows(), Stored.STEP.table(getPartitionedState(key, StringSerializer.INSTANCE, steps)));
    }
}
