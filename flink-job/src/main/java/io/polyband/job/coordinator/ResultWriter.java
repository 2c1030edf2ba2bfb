package io.polyband.job.coordinator;

import io.polyband.config.Config;
import io.polyband.delivery.Receipts;
import io.polyband.job.sink.Outgoing;
import io.polyband.job.sink.Sinks;
import io.polyband.job.stage.StageBuilder;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Sees a coordinator's results to the broker, and holds each watermark back until its epoch's have arrived. Under exactly-once it
 * passes them on to Flink's sink, and a completed checkpoint is their receipt. Under at-least-once results must count as
 * delivered long before a checkpoint, and that sink tells no one of the broker's answers, so this writes them itself.
 */
public final class ResultWriter extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<Outgoing, Outgoing> {
    private static final long serialVersionUID = 1L;

    /** It has only watermarks. */
    public static final OutputTag<Void> DELIVERED = new OutputTag<>("delivered", Types.VOID);

    private final KafkaSettings kafka;
    private final String topic;

    private transient Receipts receipts;
    private transient AtomicReference<@Nullable Exception> failure;

    /** Under at-least-once. */
    private transient @Nullable Producer<byte[], byte[]> producer;

    /** Under exactly-once: the receipt for the results since the last checkpoint, and those for earlier ones. */
    private transient @Nullable Runnable uncommitted;

    private transient NavigableMap<Long, Runnable> byCheckpoint;

    private ResultWriter(Config config) {
        kafka = config.kafka();
        topic = Topic.RESULTS.of(config.name());
    }

    public static SingleOutputStreamOperator<Outgoing> add(Config config, DataStream<Outgoing> results) {
        return results.transform("deliver", results.getType(), new ResultWriter(config))
                .uid("deliver")
                .setBufferTimeout(StageBuilder.AT_ONCE);
    }

    @Override
    public void open() {
        receipts = new Receipts();
        failure = new AtomicReference<>();
        byCheckpoint = new TreeMap<>();
        producer = kafka.delivery() == KafkaSettings.Delivery.EXACTLY_ONCE ? null : Clients.producer(kafka, Map.of());
    }

    @Override
    public void processElement(StreamRecord<Outgoing> element) {
        checkFailure();
        write(element.getValue());
    }

    /** Epochs come many times a second, so this needs no timer. */
    @Override
    public void processWatermark(Watermark mark) {
        checkFailure();
        receipts.hold(mark.getTimestamp());
        receipts.release().ifPresent(epoch -> output.emitWatermark(new Watermark(epoch)));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        flush();
        if (uncommitted != null) {
            byCheckpoint.put(checkpoint, uncommitted);
            uncommitted = null;
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        super.notifyCheckpointComplete(checkpoint);
        Map<Long, Runnable> complete = byCheckpoint.headMap(checkpoint, true);
        complete.values().forEach(Runnable::run);
        complete.clear();
    }

    @Override
    public void finish() {
        flush();
    }

    @Override
    public void close() throws Exception {
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
        super.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of failures.
    private void write(Outgoing record) {
        if (producer == null) {
            uncommitted = uncommitted == null ? receipts.issue() : uncommitted;
            output.collect(new StreamRecord<>(record));
            return;
        }
        Runnable receipt = receipts.issue();
        producer.send(Sinks.toTopic(topic, record), (written, error) -> {
            if (error == null) {
                receipt.run();
            } else {
                failure.compareAndSet(null, error);
            }
        });
    }

    private void flush() {
        if (producer != null) {
            producer.flush();
        }
        checkFailure();
    }

    private void checkFailure() {
        Exception cause = failure.get();
        if (cause != null) {
            throw new BrokerException(kafka, cause);
        }
    }
}
