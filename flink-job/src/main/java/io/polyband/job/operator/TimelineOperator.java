package io.polyband.job.operator;

import io.polyband.clock.TickClock;
import io.polyband.delivery.Standing;
import io.polyband.job.wire.Lanes;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.StateFormat;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.Step;
import io.polyband.timeline.Timeline;
import io.polyband.timeline.Totals;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Hosts the {@link Timeline}, at a parallelism of 1. It sees only what the filter lets through. */
public final class TimelineOperator extends AbstractStreamOperator<Release>
        implements OneInputStreamOperator<LaneReport, Release> {
    private static final long serialVersionUID = 1L;

    /** How often the time and the totals are passed on. */
    private static final long PULSE_MS = 100;

    private final Set<String> fileIds;

    private transient ListState<byte[]> timelineState;
    private transient ListState<byte[]> totalsState;
    private transient Timeline timeline;
    private transient volatile Totals totals;
    private transient long pulses;

    /** A timeline for a job whose configuration holds the queries with these ids. */
    public TimelineOperator(Set<String> fileIds) {
        this.fileIds = fileIds;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        BytePrimitiveArraySerializer bytes = BytePrimitiveArraySerializer.INSTANCE;
        timelineState = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("timeline", bytes));
        totalsState = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("totals", bytes));
        timeline = new Timeline(Lanes.COUNT, fileIds);
        for (byte[] saved : timelineState.get()) {
            timeline = Timeline.restore(StateFormat.TIMELINE.read(saved), fileIds);
        }
        totals = Totals.ZERO;
        for (byte[] saved : totalsState.get()) {
            totals = StateFormat.TOTALS.read(saved);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() {

        MetricGroup metrics = getMetricGroup().addGroup("polyband");
        metrics.gauge("ticks", () -> totals.ticks());
        metrics.gauge("lateTicks", () -> totals.lateTicks());
        metrics.gauge("droppedTicks", () -> totals.droppedTicks());
        metrics.gauge("refreshes", () -> totals.refreshes());
        metrics.gauge("notices", () -> totals.notices());

        getProcessingTimeService().scheduleWithFixedDelay(now -> pulse(), PULSE_MS, PULSE_MS);
    }

    @Override
    public void processElement(StreamRecord<LaneReport> element) {
        totals = totals.plus(element.getValue().counts());
        List<Step> steps = timeline.accept(element.getValue());
        if (!steps.isEmpty()) {
            output.collect(new StreamRecord<>(new Release.Steps(timeline.run(), steps)));
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        timelineState.update(List.of(StateFormat.TIMELINE.write(timeline.snapshot())));
        totalsState.update(List.of(StateFormat.TOTALS.write(totals)));
    }

    private void pulse() {
        Standing standing = new Standing(timeline.run(), ++pulses, timeline.time(), timeline.isResting(), totals);
        output.collect(new StreamRecord<>(new Release.Pulse(standing)));
        // The first watermark, even one of no time, tells the readers that the run has started.
        if (standing.run() != LaneReport.NOT_STARTED) {
            output.emitWatermark(new Watermark(Math.max(timeline.clock(), TickClock.NONE + 1)));
        }
    }
}
