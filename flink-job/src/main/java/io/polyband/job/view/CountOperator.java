package io.polyband.job.view;

import io.polyband.clock.TickClock;
import io.polyband.config.view.ViewSettings;
import io.polyband.filter.Filter;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.intake.TickBatch;
import io.polyband.lane.Lanes;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.KeyCounter;
import java.io.DataInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.MapStateDescriptor;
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

/**
 * Counts a view's events in parallel, and sends on each window's candidates. Flink's key is the lane, and an event's key
 * is the namespace of its state and timers. The clock of the events leaves here as a watermark.
 */
final class CountOperator extends AbstractStreamOperator<ViewInput>
        implements OneInputStreamOperator<TickBatch, ViewInput>, Triggerable<Integer, String> {
    private static final long serialVersionUID = 1L;

    private final ViewSettings settings;
    private final long idleAfter;

    private transient ViewSpec spec;
    private transient TickClock clock;
    private transient ListState<byte[]> savedClocks;
    private transient MapStateDescriptor<Long, byte[]> steps;
    private transient InternalTimerService<String> timers;
    private transient TickBatch.Names names;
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
        for (byte[] saved : savedClocks.get()) {
            DataInput in = Stored.input(saved);
            time = Math.max(time, in.readLong());
            newest = Math.max(newest, in.readLong());
        }
        clock = new TickClock(idleAfter, Filter.NEVER, time, newest);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        DataOutputSerializer out = Stored.output();
        out.writeLong(clock.time());
        out.writeLong(clock.latest());
        savedClocks.update(List.of(out.getCopyOfBuffer()));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() throws Exception {
        super.open();
        spec = ViewParts.spec(settings);
        steps = Stored.map(Stored.name("steps", spec.windows()), LongSerializer.INSTANCE);
        timers = getInternalTimerService("windows", StringSerializer.INSTANCE, this);
        names = new TickBatch.Names();
        events = ViewMetrics.group(getMetricGroup(), settings.id()).counter("events");
        lateEvents = ViewMetrics.group(getMetricGroup(), settings.id()).counter("lateEvents");
        TaskInfo task = getRuntimeContext().getTaskInfo();
        lastLane = Lanes.FIRST
                .all()
                .filter(lane ->
                        Lanes.FIRST.subtask(lane, task.getNumberOfParallelSubtasks()) == task.getIndexOfThisSubtask())
                .max()
                .orElseThrow();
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
    public void processElement(StreamRecord<TickBatch> element) throws Exception {
        TickBatch batch = element.getValue();
        List<ViewInput.Event> unpacked = new ArrayList<>();
        batch.forEach(names, (tick, rank, origin) -> unpacked.add(EventTicks.event(tick)));
        for (ViewInput.Event event : unpacked) {
            count(event);
        }
        if (batch.lane() == lastLane) {
            clock.update(Objects.requireNonNull(batch.progress()));
            if (clock.time() > timers.currentWatermark()) {
                super.processWatermark(new Watermark(clock.time()));
            }
        }
    }

    private void count(ViewInput.Event event) throws Exception {
        events.inc();
        if (spec.windows().endAfter(event.ts()) - 1 <= clock.time()) {
            lateEvents.inc();
        }
        long first = counterOf(event.key()).add(event.ts(), clock.time() + 1);
        if (first != KeyCounter.NO_WINDOW) {
            timers.registerEventTimeTimer(event.key(), first - 1);
        }
        if (settings.emit() == ViewSettings.Emit.EVENTS) {
            output.collect(new StreamRecord<>(event));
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
