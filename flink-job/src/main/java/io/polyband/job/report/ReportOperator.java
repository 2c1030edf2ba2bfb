package io.polyband.job.report;

import io.polyband.clock.Pacing;
import io.polyband.clock.TickClock;
import io.polyband.delivery.Counts;
import io.polyband.delivery.Standing;
import io.polyband.delivery.Totals;
import io.polyband.epoch.EpochQueue;
import io.polyband.epoch.Standings;
import io.polyband.job.clock.ClockNews;
import io.polyband.job.intake.ClockFeedback;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.record.Cost;
import io.polyband.record.Stats;
import io.polyband.record.WebhookCounts;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Writes the job's statistics. The counts are the newest, and the time is that of readable results.
 *
 * <p>It also passes the clock's pacing on once the filter has taken its epoch. So no tick is read before the filter knows
 * which items are wanted, and readers cannot run far ahead of the filter.
 */
public final class ReportOperator extends Stage<Outgoing> {
    private static final long CHECK_MS = 50;
    private static final long CHANGED_MS = 250;
    private static final long UNCHANGED_MS = 5_000;

    /** The report's inputs. Of {@code delivered} it takes only the watermarks. */
    public record Inputs(
            DataStream<ClockNews> clock,
            DataStream<Counts> counts,
            DataStream<Void> delivered,
            DataStream<Effort> efforts,
            DataStream<WebhookCounts> webhook) {}

    private final KafkaSettings kafka;
    private final String results;
    private final EpochQueue<Pacing> pacings = new EpochQueue<>();
    private ListState<byte[]> state;
    private Standings standings;
    private @Nullable ReadableCheck check;
    private volatile Totals totals = Totals.ZERO;
    private volatile Standing readable = Standing.NONE;
    private Effort effort = Effort.NONE;
    private long statementsOfThisRun;
    private @Nullable Stats published;
    private @Nullable WebhookCounts webhook;
    private volatile long lastTickAt;

    private ReportOperator(StreamOperatorParameters<Outgoing> parameters, KafkaSettings kafka, String results) {
        super(parameters);
        this.kafka = kafka;
        this.results = results;
        epochInput(this::hearClock);
        epochInput(this::hearFilter);
        input((long epoch, Void none) -> {}, epoch -> standings.delivered(epoch));
        input((Effort more) -> effort = effort.plus(more));
        input((WebhookCounts counts) -> webhook = counts);
    }

    public static SingleOutputStreamOperator<Outgoing> add(KafkaSettings kafka, String job, Inputs from) {
        String results = Topic.RESULTS.of(job);
        OperatorFactory<Outgoing> factory = new OperatorFactory<>(
                ReportOperator.class, parameters -> new ReportOperator(parameters, kafka, results));
        return new StageBuilder<>("report", Outgoing.class, factory)
                .from(from.clock().global())
                .from(from.counts().global())
                .from(from.delivered().global())
                .from(from.efforts().global())
                .from(from.webhook().global())
                .build()
                .forceNonParallel();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("totals", BytePrimitiveArraySerializer.INSTANCE));
        for (byte[] saved : state.get()) {
            totals = StateFormat.TOTALS.read(saved);
        }
        standings = new Standings(totals);
    }

    @Override
    public void open() {
        MetricGroup own = ownMetrics();
        own.gauge("ticks", () -> totals.ticks());
        own.gauge("lateTicks", () -> totals.lateTicks());
        own.gauge("droppedTicks", () -> totals.droppedTicks());
        own.gauge("unusedTicks", () -> totals.unusedTicks());
        own.gauge("refreshes", () -> totals.refreshes());
        own.gauge("notices", () -> totals.notices());
        own.gauge("clockLagMs", () -> {
            long time = readable.time();
            return time == TickClock.NONE ? 0 : System.currentTimeMillis() - time;
        });
        lastTickAt = now();
        own.gauge("quietMs", () -> System.currentTimeMillis() - lastTickAt);
        ReadableCheck opened = new ReadableCheck(kafka, results);
        check = opened;
        every(CHECK_MS, () -> {
            readable = opened.update(standings.delivered());
            publish();
        });
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(List.of(StateFormat.TOTALS.write(totals)));
    }

    @Override
    public void close() throws Exception {
        if (check != null) {
            check.close();
        }
        super.close();
    }

    @Override
    protected void complete(long epoch) {
        standings.filtered(epoch);
        totals = standings.current().totals();
        List<Pacing> due = pacings.takeUpTo(epoch);
        if (!due.isEmpty()) {
            output.collect(ClockFeedback.PACING, new StreamRecord<>(due.get(due.size() - 1)));
        }
    }

    private void hearClock(long epoch, ClockNews news) {
        standings.accept(news.epoch());
        standings.accept(epoch, new Counts(news.inherited(), false));
        if (news.pacing() != null) {
            pacings.add(epoch, news.pacing());
        }
    }

    private void hearFilter(long epoch, Counts counts) {
        standings.accept(epoch, counts);
        lastTickAt = counts.totals().ticks() > 0 ? now() : lastTickAt;
        statementsOfThisRun += counts.totals().refreshes() + counts.totals().notices();
    }

    private void publish() {
        Cost cost = new Cost(statementsOfThisRun + effort.bandUpdates(), effort.results(), effort.bytes());
        Standing current = standings.current();
        boolean resting = current.resting() && readable.equals(current);
        long age = published == null ? Long.MAX_VALUE : Math.abs(now() - published.sentAt());
        boolean changed = published == null
                || !published.totals().equals(totals)
                || !published.cost().equals(cost)
                || published.time() != readable.time()
                || published.resting() != resting
                || !Objects.equals(published.webhook(), webhook);
        if (age >= (changed ? CHANGED_MS : UNCHANGED_MS)) {
            published = new Stats(
                    totals,
                    effort.bandUpdates(),
                    effort.recomputations(),
                    cost,
                    readable.time(),
                    resting,
                    current.run(),
                    now(),
                    Math.max(0, now() - lastTickAt),
                    webhook);
            output.collect(new StreamRecord<>(new Outgoing("job", published.toJson())));
        }
    }
}
