package io.polyband.job.sink;

import io.polyband.config.Config;
import io.polyband.config.KafkaSettings;
import io.polyband.delivery.Receipts;
import io.polyband.job.wire.Outgoing;
import io.polyband.job.wire.Publication;
import io.polyband.job.wire.Report;
import io.polyband.job.wire.WireTypes;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Sees a coordinator's results to the broker, and reports up to which standing they have arrived. Under exactly-once it
 * passes them on to Flink's sink, and a completed checkpoint is their receipt. Under at-least-once results must count as
 * delivered long before a checkpoint, and that sink tells no one of the broker's answers, so this writes them itself.
 */
public final class ResultWriter extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<Publication, Outgoing> {
    private static final long serialVersionUID = 1L;

    public static final OutputTag<Report> DELIVERED = new OutputTag<>("delivered", WireTypes.REPORT);

    private final KafkaSettings kafka;
    private final String topic;

    private transient Receipts receipts;
    private transient AtomicReference<@Nullable Exception> failure;

    /** Under at-least-once. */
    private transient @Nullable Producer<byte[], byte[]> producer;

    /** Under exactly-once: the receipt for the results since the last checkpoint, and those for earlier ones. */
    private transient @Nullable Runnable uncommitted;

    private transient NavigableMap<Long, Runnable> byCheckpoint;

    public ResultWriter(Config config) {
        kafka = config.kafka();
        topic = Topic.RESULTS.of(config.name());
    }

    @Override
    public void open() {
        receipts = new Receipts();
        failure = new AtomicReference<>();
        byCheckpoint = new TreeMap<>();
        producer = kafka.delivery() == KafkaSettings.Delivery.EXACTLY_ONCE ? null : Clients.producer(kafka, Map.of());
    }

    @Override
    public void processElement(StreamRecord<Publication> element) {
        checkFailure();
        if (element.getValue() instanceof Publication.Write write) {
            write(write.record());
        } else if (element.getValue() instanceof Publication.Pulse pulse) {
            receipts.hold(pulse.standing());
            report();
        }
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

    private void report() {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        receipts.release()
                .map(standing -> new Report.Delivered(
                        task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks(), standing))
                .ifPresent(delivered -> output.collect(DELIVERED, new StreamRecord<>(delivered)));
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
