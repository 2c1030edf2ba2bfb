package io.polyband.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The gateway's producer. It gives up soon, since whatever it has not acknowledged is sent again. Thread-safe. */
final class Writer implements AutoCloseable {
    private static final Map<String, String> IMPATIENT = Map.of(
            CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG, "none",
            ProducerConfig.LINGER_MS_CONFIG, "2",
            ProducerConfig.BATCH_SIZE_CONFIG, "65536",
            ProducerConfig.MAX_BLOCK_MS_CONFIG, "5000");
    private static final Map<String, String> TIMEOUTS = Map.of(
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, "8000", ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, "10000");

    /** Each write to a topic that the producer cannot find would wait in its turn, so for this long they fail at once. */
    private static final long PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

    private record Stall(CompletableFuture<Void> failure, long at) {}

    private final KafkaSettings kafka;
    private final String job;
    private final Producer<byte[], byte[]> producer;
    private volatile @Nullable Stall stall;

    Writer(KafkaSettings kafka, String job) {
        this.kafka = kafka;
        this.job = job;
        Map<String, String> options = new HashMap<>(IMPATIENT);
        // They only fit together, so the user's own replace both.
        if (Stream.concat(TIMEOUTS.keySet().stream(), Stream.of(ProducerConfig.LINGER_MS_CONFIG))
                .noneMatch(kafka.properties()::containsKey)) {
            options.putAll(TIMEOUTS);
        }
        producer = Clients.producer(kafka, options);
    }

    static CompletableFuture<Void> all(List<CompletableFuture<Void>> writes) {
        return CompletableFuture.allOf(writes.toArray(CompletableFuture<?>[]::new));
    }

    CompletableFuture<Void> write(Tick tick) {
        return write(Topic.TICKS, tick.item(), TickJson.write(tick));
    }

    /** It is done once the broker has the record, or fails with a {@link BrokerException}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of failures.
    CompletableFuture<Void> write(Topic topic, String key, byte[] value) {
        Stall last = stall;
        if (last != null && System.nanoTime() - last.at() < PAUSE_NANOS) {
            return last.failure();
        }
        CompletableFuture<Void> written = new CompletableFuture<>();
        try {
            producer.send(new ProducerRecord<>(topic.of(job), key.getBytes(UTF_8), value), (where, failure) -> {
                if (failure == null) {
                    written.complete(null);
                } else {
                    written.completeExceptionally(new BrokerException(kafka, failure));
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            written.completeExceptionally(new BrokerException(kafka, e));
        }
        if (written.isCompletedExceptionally()) {
            stall = new Stall(written, System.nanoTime());
        }
        return written;
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(10));
    }
}
