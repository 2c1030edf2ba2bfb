package io.polyband.job.operator;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.job.wire.Outgoing;
import io.polyband.job.wire.Publication;
import io.polyband.job.wire.Release;
import io.polyband.query.Query;
import io.polyband.record.ResultJson;
import io.polyband.timeline.Step;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.MathUtils;

/**
 * Hosts a {@link Coordinator} for this subtask's share of the queries, and hears every step. It stores nothing: after a
 * restore the timeline repeats what is in force, and every query is published again.
 */
public final class CoordinatorOperator extends AbstractStreamOperator<Publication>
        implements OneInputStreamOperator<Release, Publication> {
    private static final long serialVersionUID = 1L;

    private final List<Query> fileQueries;
    private final Duration repeatAfter;

    private transient Coordinator coordinator;
    private transient long run;

    /** The earliest time that a result may have. */
    private transient long openTime;

    public CoordinatorOperator(List<Query> fileQueries, Duration repeatAfter) {
        this.fileQueries = fileQueries;
        this.repeatAfter = repeatAfter;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    public void open() {
        openTime = TickClock.NONE;
        coordinator = new Coordinator(this::emit);
        fileQueries.stream().filter(query -> owns(query.id())).forEach(coordinator::put);
        for (Result.Status status :
                List.of(Result.Status.OK, Result.Status.DEGRADED, Result.Status.STALE, Result.Status.UNKNOWN)) {
            getMetricGroup()
                    .addGroup("polyband")
                    .addGroup("status", status.name().toLowerCase(Locale.ROOT))
                    .gauge("queries", () -> coordinator.count(status));
        }
        long sweep = Math.max(1, repeatAfter.toMillis() / Coordinator.SWEEPS_BEFORE_REPEAT);
        getProcessingTimeService().scheduleWithFixedDelay(now -> coordinator.sweep(openTime), sweep, sweep);
    }

    @Override
    public void processElement(StreamRecord<Release> element) {
        if (element.getValue() instanceof Release.Steps released) {
            run = released.run();
            for (Step step : released.steps()) {
                coordinator.take(step, this::owns);
                openTime = step.ts();
            }
        } else if (element.getValue() instanceof Release.Pulse pulse) {
            openTime = Math.max(openTime, pulse.standing().time() + 1);
            output.collect(new StreamRecord<>(new Publication.Pulse(pulse.standing())));
        }
    }

    private boolean owns(String id) {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        return MathUtils.murmurHash(id.hashCode()) % task.getNumberOfParallelSubtasks() == task.getIndexOfThisSubtask();
    }

    private void emit(Result result) {
        long now = getProcessingTimeService().getCurrentProcessingTime();
        output.collect(new StreamRecord<>(
                new Publication.Write(new Outgoing(result.query(), ResultJson.write(result.inRun(run), now)))));
    }
}
