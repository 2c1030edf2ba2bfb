package io.polyband.topic;

import io.polyband.input.Decimal;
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
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the committed records of a topic, outside any consumer group. It picks up a topic that is created, grown or
 * made anew while it runs. For one thread.
 */
public final class Follower implements AutoCloseable {
    private static final long LOOK_AGAIN_NANOS = Duration.ofSeconds(2).toNanos();

    private static final long LONGEST_WAIT_FOR_TOPIC_NANOS =
            Duration.ofSeconds(30).toNanos();

    private final KafkaSettings kafka;
    private final String topic;
    private final BiPredicate<Integer, Integer> followed;
    private final Map<String, String> options;
    private final boolean frugal;
    private final long startedAt = System.nanoTime();
    private @Nullable Consumer<byte[], byte[]> made;
    private long lookedAt = startedAt - LOOK_AGAIN_NANOS;

    private Follower(
            KafkaSettings kafka,
            String topic,
            BiPredicate<Integer, Integer> followed,
            Map<String, String> frugalOptions) {
        this.kafka = kafka;
        this.topic = topic;
        this.followed = followed;
        frugal = !frugalOptions.isEmpty();
        options = frugalOptions;
        try {
            consumer();
        } catch (BrokerException unresolved) {
            // Whoever reads hears of it, as of any outage.
        }
    }

    /** Follows some partitions from their start, chosen by their number and by how many there are. */
    static Follower of(KafkaSettings kafka, String topic, BiPredicate<Integer, Integer> followed) {
        return new Follower(kafka, topic, followed, Map.of());
    }

    /**
     * One for a metered link. Its fetches wait at the broker for nearly as long as a request may take, and it asks ever
     * more rarely for a topic that is missing. A record still arrives at once.
     */
    public static Follower frugal(
            KafkaSettings kafka, String topic, BiPredicate<Integer, Integer> followed, boolean fromStart) {
        double timeout =
                Decimal.parse(kafka.properties().getOrDefault(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, "30000"));
        return new Follower(
                kafka,
                topic,
                followed,
                Map.of(
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        Integer.toString((int) (timeout * 5 / 6)),
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        fromStart ? "earliest" : "latest"));
    }

    /** Starts at the oldest record. It does not wait for the broker. */
    public static Follower fromStart(KafkaSettings kafka, String topic) {
        return of(kafka, topic, (partition, count) -> true);
    }

    String topic() {
        return topic;
    }

    /** Starts this many records before the present end of each partition. */
    public static Follower fromEnd(KafkaSettings kafka, String topic, long lastRecords) {
        Follower follower = fromStart(kafka, topic);
        Consumer<byte[], byte[]> consumer = follower.consumer();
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
        readAll(kafka, topic, records::add);
        return records;
    }

    /** The same, one record at a time. */
    public static void readAll(
            KafkaSettings kafka, String topic, java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> each) {
        try (Follower follower = fromStart(kafka, topic)) {
            follower.readToEnd(each);
        }
    }

    /** The next records, waiting up to {@code patience} for the first. While the broker is away there are none. */
    public List<ConsumerRecord<byte[], byte[]>> poll(Duration patience) {
        Consumer<byte[], byte[]> consumer = consumer();
        try {
            if (System.nanoTime() - lookedAt >= lookAgainAfter()) {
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
        Consumer<byte[], byte[]> consumer = consumer();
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
        if (made != null) {
            made.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Kafka's client cannot be made while the broker's name does not resolve. */
    private Consumer<byte[], byte[]> consumer() {
        made = made == null ? Clients.consumer(kafka, options) : made;
        return made;
    }

    private long lookAgainAfter() {
        if (!consumer().assignment().isEmpty()) {
            return LOOK_AGAIN_NANOS;
        }
        return frugal ? Math.min((lookedAt - startedAt) / 4, LONGEST_WAIT_FOR_TOPIC_NANOS) : 0;
    }

    private void assign() {
        Consumer<byte[], byte[]> consumer = consumer();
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
