package io.polyband.cli.audit;

import io.polyband.cli.shell.RunFailure;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.trace.ProgressLine;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Reads the committed records of whole topics, one partition after another, and ends however fast they grow. A topic
 * that does not exist is empty. Kafka's own exceptions pass through. For one thread.
 */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

    /** Takes a topic's records, in the order of partitions and offsets. */
    public interface Visitor {
        /** Returns the offset to start at in a partition, given the first that it still holds. */
        default long begin(TopicPartition partition, long firstOffset) {
            return firstOffset;
        }

        void accept(ConsumerRecord<byte[], byte[]> record);
    }

    private final KafkaSettings kafka;
    private final Consumer<byte[], byte[]> consumer;
    private final PrintWriter err;
    private long offsetsLeft;

    public TopicReader(KafkaSettings configured, PrintWriter err) {
        Map<String, String> properties = new HashMap<>(configured.properties());
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        // A fetch that waits at the end of one partition holds up the first of the next.
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
        kafka = new KafkaSettings(
                configured.bootstrapServers(),
                properties,
                configured.delivery(),
                configured.partitions(),
                configured.replicationFactor());
        consumer = Clients.consumer(kafka, Map.of(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none"));
        this.err = err;
    }

    /** How many partitions the topic has; 0 if it does not exist. */
    public int partitions(String topic) {
        return consumer.partitionsFor(topic).size();
    }

    /** Reads all that the topic holds now, and returns whether no partition has lost its beginning. */
    public boolean read(String topic, Visitor visitor) {
        List<TopicPartition> partitions = IntStream.range(0, partitions(topic))
                .mapToObj(number -> new TopicPartition(topic, number))
                .toList();
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
        ToLongFunction<TopicPartition> length = partition -> offsetOf(partition, ends) - offsetOf(partition, starts);
        long total = Math.max(1, partitions.stream().mapToLong(length).sum());
        offsetsLeft = total;
        boolean whole = true;
        try (ProgressLine progress = new ProgressLine(
                err,
                "Reading " + topic,
                count -> Wording.count(count, "record"),
                () -> 1 - (double) offsetsLeft / total)) {
            for (TopicPartition partition : partitions) {
                long leftAfter = offsetsLeft - length.applyAsLong(partition);
                // Retention may have moved on while the partitions before this one were read.
                long first = offsetOf(partition, consumer.beginningOffsets(List.of(partition)));
                whole &= first == 0;
                long end = offsetOf(partition, ends);
                read(partition, visitor.begin(partition, first), end, record -> {
                    visitor.accept(record);
                    offsetsLeft = leftAfter + end - record.offset();
                    progress.step();
                });
                offsetsLeft = leftAfter;
            }
        }
        return whole;
    }

    /** The offset of the first record that was written at or after a time, or of the next if there is none. */
    public long offsetAt(TopicPartition partition, long writtenAt) {
        long end = offsetOf(partition, consumer.endOffsets(List.of(partition)));
        OffsetAndTimestamp found =
                consumer.offsetsForTimes(Map.of(partition, writtenAt)).get(partition);
        return found == null ? end : found.offset();
    }

    /** Whether the broker may delete records from the middle of an existing topic. If it will not say, it may. */
    boolean mayBeCompacted(String topic) {
        return option(topic, TopicConfig.CLEANUP_POLICY_CONFIG)
                .map(policy -> policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                .orElse(true);
    }

    /** For how many milliseconds an existing topic's records are sure not to be compacted. */
    long compactionLag(String topic) {
        return !mayBeCompacted(topic)
                ? Long.MAX_VALUE
                : option(topic, TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG)
                        .map(Long::parseLong)
                        .orElse(0L);
    }

    private Optional<String> option(String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try (Admin admin = Clients.admin(kafka)) {
            ConfigEntry entry = Objects.requireNonNull(
                            admin.describeConfigs(List.of(resource)).all().get().get(resource))
                    .get(name);
            return Optional.ofNullable(entry).map(ConfigEntry::value);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return Optional.empty();
            }
            throw new BrokerException(kafka, Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new KafkaException(e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void read(TopicPartition partition, long start, long end, Visitor visitor) {
        if (start >= end) {
            return;
        }
        consumer.assign(List.of(partition));
        consumer.seek(partition, start);
        long movedAt = System.nanoTime();
        try {
            for (long position = start; position < end; ) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL).records(partition)) {
                    if (record.offset() < end) {
                        visitor.accept(record);
                    }
                }
                if (consumer.position(partition) > position) {
                    position = consumer.position(partition);
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > LONGEST_STALL.toNanos()) {
                    throw new TimeoutException("No records from " + partition);
                }
            }
        } catch (OffsetOutOfRangeException e) {
            throw new RunFailure("records of " + partition + " were deleted while they were read; try again", e);
        }
        consumer.unsubscribe();
    }

    private static long offsetOf(TopicPartition partition, Map<TopicPartition, Long> offsets) {
        return Objects.requireNonNull(offsets.get(partition));
    }
}
