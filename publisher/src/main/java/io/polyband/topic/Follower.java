package io.polyband.topic;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;

/**
 * Reads the committed records of a topic, outside any consumer group. It picks up a topic that is created, grown or
 * made anew while it runs. For one thread.
 */
public final class Follower implements AutoCloseable {
    private static final long LOOK_AGAIN_NANOS = Duration.ofSeconds(2).toNanos();

    private final KafkaSettings kafka;
    private final String topic;
    private final BiPredicate<Integer, Integer> followed;
    private final Consumer<byte[], byte[]> consumer;
    private long lookedAt;

    /** Follows some partitions, chosen by their number and by how many there are. */
    Follower(KafkaSettings kafka, String topic, BiPredicate<Integer, Integer> followed) {
        this.kafka = kafka;
        this.topic = topic;
        this.followed = followed;
        consumer = Clients.consumer(kafka, Map.of());
        lookedAt = System.nanoTime() - LOOK_AGAIN_NANOS;
    }

    /** Starts at the oldest record. It does not wait for the broker. */
    public static Follower fromStart(KafkaSettings kafka, String topic) {
        return new Follower(kafka, topic, (partition, count) -> true);
    }

    /** Starts this many records before the present end of each partition. */
    public static Follower fromEnd(KafkaSettings kafka, String topic, long lastRecords) {
        Follower follower = fromStart(kafka, topic);
        Consumer<byte[], byte[]> consumer = follower.consumer;
        try {
            follower.assign();
            Map<TopicPartition, Long> starts = consumer.beginningOffsets(consumer.assignment());
            consumer.endOffsets(consumer.assignment())
                    .forEach((partition, end) ->
                            consumer.seek(partition, Math.max(starts.getOrDefault(partition, 0L), end - lastRecords)));
            return follower;
        } catch (KafkaException e) {
            follower.close();
            throw new BrokerException(kafka, e);
        }
    }

    /** All records that a topic holds now, each partition's in order. */
    public static List<ConsumerRecord<byte[], byte[]>> readAll(KafkaSettings kafka, String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (Follower follower = fromStart(kafka, topic)) {
            follower.readToEnd(records::add);
        }
        return records;
    }

    /** The next records, waiting up to {@code patience} for the first. While the broker is away there are none. */
    public List<ConsumerRecord<byte[], byte[]>> poll(Duration patience) {
        try {
            if (consumer.assignment().isEmpty() || System.nanoTime() - lookedAt >= LOOK_AGAIN_NANOS) {
                assign();
            }
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            if (consumer.assignment().isEmpty()) {
                Utils.sleep(patience.toMillis());
            } else {
                consumer.poll(patience).forEach(records::add);
            }
            return records;
        } catch (TimeoutException e) {
            return List.of();
        } catch (KafkaException e) {
            throw new BrokerException(kafka, e);
        }
    }

    /** Reads up to the present end of the topic. */
    public void readToEnd(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> each) {
        try {
            assign();
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100)).forEach(each);
            }
        } catch (KafkaException e) {
            throw new BrokerException(kafka, e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void assign() {
        lookedAt = System.nanoTime();
        int count = consumer.partitionsFor(topic).size();
        Set<TopicPartition> wanted = IntStream.range(0, count)
                .filter(partition -> followed.test(partition, count))
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .collect(Collectors.toSet());
        if (!wanted.equals(consumer.assignment())) {
            consumer.assign(wanted);
        }
    }
}
