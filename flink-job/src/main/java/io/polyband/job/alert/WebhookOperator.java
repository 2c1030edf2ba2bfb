package io.polyband.job.alert;

import io.polyband.config.Config;
import io.polyband.config.ResultSettings;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.stage.OperatorFactory;
import io.polyband.job.stage.Stage;
import io.polyband.job.stage.StageBuilder;
import io.polyband.job.state.StateFormat;
import io.polyband.job.state.TopicPosition;
import io.polyband.record.WebhookCounts;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Hosts the {@link Dispatcher}, and saves how far it has come. The alerts topic is its queue, so a receiver that is down for days
 * takes no state and holds nothing up. The stage is there without a webhook too, so that savepoints fit either way. Its output is
 * dead letters.
 */
public final class WebhookOperator extends Stage<Outgoing> {
    public static final OutputTag<WebhookCounts> COUNTS =
            new OutputTag<>("webhook", TypeInformation.of(WebhookCounts.class));

    private static final long REPORT_MS = 250;

    private final KafkaSettings kafka;
    private final String job;
    private final ResultSettings.@Nullable Webhook webhook;
    private ListState<byte[]> state;
    private @Nullable Dispatcher dispatcher;
    private @Nullable WebhookCounts reported;
    private TopicPosition safe;

    private WebhookOperator(
            StreamOperatorParameters<Outgoing> parameters,
            KafkaSettings kafka,
            String job,
            ResultSettings.@Nullable Webhook webhook) {
        super(parameters);
        this.kafka = kafka;
        this.job = job;
        this.webhook = webhook;
        input((Outgoing change) -> {});
    }

    /** It needs {@code alerts} only for their checkpoints. */
    public static SingleOutputStreamOperator<Outgoing> add(Config config, DataStream<Outgoing> alerts) {
        KafkaSettings kafka = config.kafka();
        String job = config.name();
        ResultSettings.Webhook webhook = config.results().webhook();
        OperatorFactory<Outgoing> factory = new OperatorFactory<>(
                WebhookOperator.class, parameters -> new WebhookOperator(parameters, kafka, job, webhook));
        return new StageBuilder<>("webhook", Outgoing.class, factory)
                .from(alerts.global())
                .build()
                .forceNonParallel();
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("position", BytePrimitiveArraySerializer.INSTANCE));
        safe = new TopicPosition("", now(), Map.of());
        for (byte[] saved : state.get()) {
            safe = StateFormat.POSITION.read(saved);
        }
    }

    @Override
    public void open() {
        if (webhook != null) {
            Dispatcher started = Dispatcher.start(kafka, Topic.ALERTS.of(job), safe, new Poster(job, webhook));
            dispatcher = started;
            ownMetrics().gauge("webhookDelivered", () -> started.counts().delivered());
            ownMetrics().gauge("webhookFailures", () -> started.counts().failures());
            ownMetrics().gauge("webhookRejected", () -> started.counts().rejected());
            ownMetrics().gauge("webhookWaiting", () -> started.counts().waiting());
            every(REPORT_MS, () -> report(started));
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        state.update(webhook == null ? List.of() : List.of(StateFormat.POSITION.write(safe)));
    }

    @Override
    public void close() throws Exception {
        if (dispatcher != null) {
            dispatcher.close();
        }
        super.close();
    }

    /** A position is safe to save once the dead letters before it are on their way. */
    private void report(Dispatcher from) {
        safe = from.position();
        from.takeRejected(letter -> output.collect(new StreamRecord<>(new Outgoing(null, letter.toJson()))));
        WebhookCounts counts = from.counts();
        if (!counts.equals(reported)) {
            reported = counts;
            output.collect(COUNTS, new StreamRecord<>(counts));
        }
    }
}
