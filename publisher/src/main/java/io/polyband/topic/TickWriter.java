package io.polyband.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes ticks to a job's ticks topic, keyed by item. Thread-safe. */
public final class TickWriter implements AutoCloseable {
    /** A record with this header only repeats a statement, and so does not show that its source's time stands still. */
    public static final String RENEWAL = "polyband-renewal";

    private final KafkaSettings kafka;
    private final String topic;
    private final Map<String, String> defaults;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    /** Null for as long as the broker's name does not resolve. */
    private volatile @Nullable Producer<byte[], byte[]> made;

    private boolean closed;

    public TickWriter(KafkaSettings kafka, String job) {
        this(kafka, job, Map.of());
    }

    /** A writer whose producer has these options, unless {@code kafka} sets them. */
    public TickWriter(KafkaSettings kafka, String job, Map<String, String> defaults) {
        this.kafka = kafka;
        topic = Topic.TICKS.of(job);
        this.defaults = defaults;
        try {
            made = Clients.producer(kafka, defaults);
        } catch (BrokerException unresolved) {
            // Whoever sends hears of it, as of any outage.
        }
    }

    /** Queues a tick. It waits only when the broker is far behind or not yet found. */
    public void send(Tick tick) {
        send(new ProducerRecord<>(topic, tick.item().getBytes(UTF_8), TickJson.write(tick)));
    }

    /** Queues a statement that has been sent before, with a longer validity. */
    public void renew(Tick statement) {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, statement.item().getBytes(UTF_8), TickJson.write(statement));
        record.headers().add(RENEWAL, new byte[0]);
        send(record);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of failures.
    private void send(ProducerRecord<byte[], byte[]> record) {
        try {
            Objects.requireNonNullElseGet(made, this::connect).send(record, (sent, error) -> {
                if (error != null) {
                    failure.compareAndSet(null, error);
                }
            });
        } catch (BrokerException unresolved) {
            failure.compareAndSet(null, new UnknownHostException());
        }
    }

    private synchronized Producer<byte[], byte[]> connect() {
        if (closed) {
            throw new IllegalStateException("The writer is closed");
        }
        Producer<byte[], byte[]> producer =
                Objects.requireNonNullElseGet(made, () -> Clients.producer(kafka, defaults));
        made = producer;
        return producer;
    }

    /** Whether {@link #takeFailure} has one to give. */
    public boolean hasFailed() {
        return failure.get() != null;
    }

    /** The first failure to write since the last call. */
    public Optional<BrokerException> takeFailure() {
        return !hasFailed()
                ? Optional.empty()
                : Optional.ofNullable(failure.getAndSet(null)).map(cause -> new BrokerException(kafka, cause));
    }

    /** Waits until every tick has been written, and throws if one was not. */
    public void flush() {
        Optional.ofNullable(made).ifPresent(Producer::flush);
        takeFailure().ifPresent(lost -> {
            throw lost;
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        Producer<byte[], byte[]> producer = made;
        try (producer) {
            flush();
        }
    }
}
