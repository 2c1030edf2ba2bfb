package io.polyband.topic;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a topic on a thread of its own. A failure is logged and waited out. */
public final class Tail implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Tail.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    private final Follower follower;
    private final String warning;
    private final Consumer<List<ConsumerRecord<byte[], byte[]>>> out;
    private final Thread thread;
    private volatile boolean closed;

    private Tail(Follower follower, String warning, Consumer<List<ConsumerRecord<byte[], byte[]>>> out) {
        this.follower = follower;
        this.warning = warning;
        this.out = out;
        thread = new Thread(this::run, "polyband-" + follower.topic());
    }

    /** Takes the follower over. {@code warning} says what it means that the topic cannot be read. */
    public static Tail start(Follower follower, String warning, Consumer<List<ConsumerRecord<byte[], byte[]>>> out) {
        Tail tail = new Tail(follower, warning, out);
        tail.thread.setDaemon(true);
        tail.thread.start();
        return tail;
    }

    /** Hands over what the topic holds now before it returns, or throws a {@link BrokerException}. */
    public static Tail catchUp(
            KafkaSettings kafka, String topic, String warning, Consumer<ConsumerRecord<byte[], byte[]>> each) {
        Follower follower = Follower.fromStart(kafka, topic);
        try {
            follower.readToEnd(each);
        } catch (RuntimeException e) {
            follower.close();
            throw e;
        }
        return start(follower, warning, records -> records.forEach(each));
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(AFTER_FAILURE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (follower) {
            boolean failing = false;
            while (!closed) {
                try {
                    out.accept(follower.poll(POLL));
                    failing = false;
                } catch (BrokerException e) {
                    if (!closed && !failing) {
                        LOG.warn("{} {}", warning, e.getMessage());
                    }
                    failing = true;
                    LockSupport.parkNanos(AFTER_FAILURE.toNanos());
                }
            }
            Thread.interrupted();
        }
    }
}
