package io.polyband.job.stats;

import io.polyband.clock.TickClock;
import io.polyband.config.Config;
import io.polyband.config.KafkaSettings;
import io.polyband.delivery.Horizon;
import io.polyband.delivery.Standing;
import io.polyband.job.wire.Outgoing;
import io.polyband.job.wire.Report;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Writes the job's statistics, at a parallelism of 1. The counts are the newest, and the time is that of readable results. */
public final class StatsOperator extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<Report, Outgoing> {
    private static final long serialVersionUID = 1L;
    private static final long CHANGED_MS = 250;
    private static final long UNCHANGED_MS = 5_000;

    private final KafkaSettings kafka;
    private final String results;

    private transient Horizon horizon;
    private transient ReadableCheck check;
    private transient volatile Standing readable;
    private transient @Nullable Stats published;

    public StatsOperator(Config config) {
        kafka = config.kafka();
        results = Topic.RESULTS.of(config.name());
    }

    @Override
    public void open() {
        horizon = new Horizon();
        check = new ReadableCheck(kafka, results);
        readable = Standing.NONE;
        getMetricGroup().addGroup("polyband").gauge("clockLagMs", () -> {
            long time = readable.time();
            return time == TickClock.NONE ? 0 : System.currentTimeMillis() - time;
        });
    }

    /** The solver reports ten times a second, so this needs no timer. */
    @Override
    public void processElement(StreamRecord<Report> element) {
        if (element.getValue() instanceof Report.Delivered delivered) {
            horizon.accept(delivered.subtask(), delivered.subtasks(), delivered.standing());
        } else if (element.getValue() instanceof Report.Solved solved) {
            readable = check.update(horizon.standing());
            publish(solved);
        }
    }

    @Override
    public void close() throws Exception {
        if (check != null) {
            check.close();
        }
        super.close();
    }

    private void publish(Report.Solved solved) {
        long now = getProcessingTimeService().getCurrentProcessingTime();
        Standing current = solved.standing();
        boolean resting = current.resting() && readable.isLevelWith(current);
        long age = published == null ? Long.MAX_VALUE : Math.abs(now - published.sentAt());
        boolean changed = published == null
                || !published.totals().equals(current.totals())
                || published.time() != readable.time()
                || published.resting() != resting;
        if (age >= (changed ? CHANGED_MS : UNCHANGED_MS)) {
            long run = Math.max(current.run(), readable.run());
            published = new Stats(
                    current.totals(),
                    solved.bandUpdates(),
                    solved.recomputations(),
                    readable.time(),
                    resting,
                    run,
                    now);
            output.collect(new StreamRecord<>(new Outgoing("job", published.toJson())));
        }
    }
}
