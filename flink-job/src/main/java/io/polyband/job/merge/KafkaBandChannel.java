package io.polyband.job.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.feed.BandRecord;
import io.polyband.provision.Topics;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes bands with a producer of its own, so that they wait for no transaction or checkpoint. After a failure it drops
 * bands for a while, and then starts afresh, creating the topic if it is gone.
 */
final class KafkaBandChannel implements BandChannel {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaBandChannel.class);
    private static final long PAUSE_NANOS = Duration.ofSeconds(2).toNanos();
    private static final Map<String, String> IMPATIENT = Map.of(
            // Kafka publishers download the bands of others too. Every client reads gzip.
            ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip",
            ProducerConfig.LINGER_MS_CONFIG, "1",
            ProducerConfig.BATCH_SIZE_CONFIG, "16384",
            ProducerConfig.MAX_BLOCK_MS_CONFIG, "2000");

    /** A band that has not been acknowledged by then counts as a failure. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

    private final KafkaSettings kafka;
    private final String job;
    private volatile Producer<byte[], byte[]> producer;
    private volatile boolean closed;

    private final AtomicBoolean recovered = new AtomicBoolean();

    private @Nullable Future<RecordMetadata> probe;
    private long probedAt;
    private boolean failed;

    KafkaBandChannel(KafkaSettings kafka, String job) {
        this.kafka = kafka;
        this.job = job;
        producer = Clients.producer(kafka, IMPATIENT);
    }

    @Override
    public synchronized void send(BandRecord band) {
        try {
            checkProbe();
            if (failed && System.nanoTime() - probedAt >= PAUSE_NANOS && !closed) {
                startAfresh();
            }
            if (!failed && !recovered.get()) {
                write(band);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | KafkaException | BrokerException | IllegalStateException e) {
            if (!failed && !closed) {
                LOG.warn("Cannot write bands, so sources send more than they need: {}", e.toString());
            }
            failed = true;
            probe = null;
            probedAt = System.nanoTime();
        }
    }

    private void write(BandRecord band) throws InterruptedException, ExecutionException, TimeoutException {
        Future<RecordMetadata> sent = producer.send(
                new ProducerRecord<>(Topic.BANDS.of(job), band.item().getBytes(UTF_8), band.toJson()));
        if (sent.isDone()) {
            probe = sent;
            checkProbe();
        } else if (probe == null) {
            probe = sent;
            probedAt = System.nanoTime();
        }
    }

    /** Throws if the one band that is being watched has failed or is overdue. */
    private void checkProbe() throws InterruptedException, ExecutionException, TimeoutException {
        if (probe != null && (probe.isDone() || System.nanoTime() - probedAt >= PATIENCE_NANOS)) {
            probe.get(0, TimeUnit.SECONDS);
            probe = null;
        }
    }

    private void startAfresh() {
        Topics.ensure(kafka, job, Topic.BANDS);
        producer.close(Duration.ZERO);
        producer = Clients.producer(kafka, IMPATIENT);
        failed = false;
        recovered.set(true);
        if (closed) {
            close();
        }
    }

    @Override
    public boolean takeRecovery() {
        return recovered.getAndSet(false);
    }

    @Override
    public void close() {
        closed = true;
        producer.close(Duration.ZERO);
    }
}
