package io.polyband.job.intake;

import io.polyband.clock.Ranks;
import io.polyband.clock.Survey;
import io.polyband.topic.Clients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that asks the broker, again and again, where a subtask's partitions end and which partitions there are. A
 * broker that does not answer confirms nothing, so an outage holds the clock back.
 *
 * <p>An end is the high watermark: a partition with an open transaction holds ticks that have yet to be read.
 */
final class Surveyor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);

    /** The time between surveys adds to the latency of results, and each survey is three requests. */
    private static final long SHORTEST_PERIOD_MS = 10;

    private static final long LONGEST_PERIOD_MS = 100;
    private static final long BRISK_FOR_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int PATIENCE_MS = 5_000;

    /** While the fetcher is held up, further surveys would only say that the backlog has grown. */
    private static final int MOST_UNTAKEN = 4_096;

    private final TickTopics topics;
    private final Admin admin;
    private final Thread thread = new Thread(this::run, "polyband-surveys");
    private final BlockingQueue<Survey> surveys = new ArrayBlockingQueue<>(MOST_UNTAKEN);
    private final Set<TopicPartition> partitions = ConcurrentHashMap.newKeySet();
    private volatile long briskSince = System.nanoTime();
    private volatile boolean onBacklog;
    private volatile boolean closed;
    private volatile boolean topicMissing;
    private boolean commitsFail;

    /** As of the last answer; empty after a failure. */
    private List<Survey.Shape> shapes = List.of();

    private Surveyor(TickTopics topics) {
        this.topics = topics;
        admin = Clients.admin(topics.kafka());
    }

    static Surveyor start(TickTopics topics) {
        Surveyor surveyor = new Surveyor(topics);
        surveyor.thread.setDaemon(true);
        surveyor.thread.start();
        return surveyor;
    }

    void add(TopicPartition partition) {
        partitions.add(partition);
        LockSupport.unpark(thread);
    }

    /** Asks as often as it may for a while, since ticks are waiting for the clock. */
    void hurry() {
        briskSince = System.nanoTime();
    }

    /** While reading is far from the ends that are known, there is no hurry to learn newer ones. */
    void setBacklog(boolean far) {
        onBacklog = far;
    }

    boolean isBrisk() {
        return System.nanoTime() - briskSince < BRISK_FOR_NANOS;
    }

    boolean isTopicMissing() {
        return topicMissing;
    }

    /** Tells lag monitors how far the job has read. A consumer that did so would fail with its group's rights. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        admin.alterConsumerGroupOffsets(topics.group(), offsets)
                .all()
                .toCompletionStage()
                .handle((done, failure) -> {
                    if (failure != null && !commitsFail && !closed) {
                        LOG.warn(
                                "Offsets cannot be committed to the group {}, which only lag monitors notice: {}",
                                topics.group(),
                                failure.getMessage());
                    }
                    commitsFail = failure != null;
                    return null;
                });
    }

    /** The oldest survey that has not been taken. */
    @Nullable
    Survey poll() {
        return surveys.poll();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        admin.close(Duration.ZERO);
    }

    private void run() {
        boolean failing = false;
        while (!closed) {
            long start = System.nanoTime();
            try {
                if (!partitions.isEmpty()) {
                    survey();
                }
                failing = false;
                topicMissing = false;
            } catch (ExecutionException | KafkaException e) {
                boolean missing = e.getCause() instanceof UnknownTopicOrPartitionException;
                if (missing && !topicMissing) {
                    LOG.error(
                            "One of the topics {} does not exist, so {} stands still until it does",
                            topics.names(),
                            topics.events() == null
                                    ? "the clock"
                                    : topics.events().name());
                }
                topicMissing = missing;
                if (!failing && !closed && !missing) {
                    LOG.warn(
                            "Kafka does not say where {} end, so the clock stands still: {}",
                            topics.names(),
                            e.getMessage());
                }
                failing = true;
                shapes = List.of();
            } catch (InterruptedException e) {
                return;
            }
            LockSupport.parkNanos(start + TimeUnit.MILLISECONDS.toNanos(period()) - System.nanoTime());
        }
    }

    private void survey() throws ExecutionException, InterruptedException {
        List<Survey.Shape> before = shapes.isEmpty() ? describe() : shapes;
        Map<TopicPartition, OffsetSpec> existing = new HashMap<>();
        for (TopicPartition partition : partitions) {
            if (partition.partition()
                    < before.get(Ranks.topic(topics.rank(partition))).size()) {
                existing.put(partition, OffsetSpec.latest());
            }
        }
        long askedAt = System.currentTimeMillis();
        Map<Integer, Long> ends = new HashMap<>();
        admin.listOffsets(existing, new ListOffsetsOptions().timeoutMs(PATIENCE_MS))
                .all()
                .get()
                .forEach((partition, end) -> ends.put(topics.rank(partition), end.offset()));
        shapes = describe();
        // Otherwise the ends may be those of a topic that has since been deleted.
        if (shapes.equals(before)) {
            surveys.put(new Survey(askedAt, System.currentTimeMillis(), shapes, ends));
        }
    }

    private List<Survey.Shape> describe() throws ExecutionException, InterruptedException {
        Map<String, TopicDescription> found = admin.describeTopics(
                        topics.names(), new DescribeTopicsOptions().timeoutMs(PATIENCE_MS))
                .allTopicNames()
                .get();
        return topics.names().stream()
                .map(name -> Objects.requireNonNull(found.get(name)))
                .map(topic -> new Survey.Shape(
                        String.valueOf(topic.topicId()), topic.partitions().size()))
                .toList();
    }

    /** A small part of the lateness, and longer where the answers are. */
    private long period() {
        long wanted = Math.max(
                topics.ticks().lateness().toMillis() / 20,
                shapes.stream().mapToLong(Survey.Shape::size).sum() / 2);
        return isBrisk() && !onBacklog && !shapes.isEmpty()
                ? Math.max(SHORTEST_PERIOD_MS, Math.min(LONGEST_PERIOD_MS, wanted))
                : LONGEST_PERIOD_MS;
    }
}
