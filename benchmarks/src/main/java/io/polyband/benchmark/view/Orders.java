package io.polyband.benchmark.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.topic.Clients;
import io.polyband.topic.Follower;
import io.polyband.topic.KafkaSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A topic of simulated orders, or of what a job makes of them. It is deleted when closed. */
final class Orders implements AutoCloseable {
    private static final int PARTITIONS = 4;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final KafkaSettings kafka;
    private final String topic = "orders-" + UUID.randomUUID();
    private final Admin admin;

    Orders(KafkaSettings kafka) throws InterruptedException, ExecutionException {
        this.kafka = kafka;
        admin = Clients.admin(kafka);
        admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                .all()
                .get();
        // This returns once every partition has its leader. A producer's first batch that came sooner would be
        // overtaken.
        var unused = size();
    }

    String topic() {
        return topic;
    }

    /** Writes orders at this rate of event time, from customers with Zipf's popularity. None is written before its time.
     *
     * @param details how many further members an order has, each with a short text
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The reader waits for every order.
    void write(int count, int inSecond, long start, int details) throws InterruptedException {
        Random random = new Random(2);
        String more = IntStream.range(0, details)
                .mapToObj(detail -> ",\"detail" + detail + "\":\"some short text\"")
                .collect(Collectors.joining());
        double[] shares = IntStream.rangeClosed(1, Customers.COUNT)
                .mapToDouble(rank -> 1.0 / rank)
                .toArray();
        Arrays.parallelPrefix(shares, Double::sum);
        try (Producer<byte[], byte[]> producer = Clients.producer(kafka, Map.of())) {
            for (int order = 0; order < count; order++) {
                long ts = start + 1000L * order / inSecond;
                if (ts > System.currentTimeMillis()) {
                    Thread.sleep(Math.max(0, ts - System.currentTimeMillis()));
                }
                String customer = "c"
                        + Math.abs(Arrays.binarySearch(shares, random.nextDouble() * shares[Customers.COUNT - 1]) + 1);
                String json = "{\"customer\":\"" + customer + "\",\"ts\":" + ts + ",\"amount\":" + random.nextInt(1000)
                        + more + "}";
                producer.send(new ProducerRecord<>(topic, null, ts, customer.getBytes(UTF_8), json.getBytes(UTF_8)));
            }
        }
    }

    long size() throws InterruptedException, ExecutionException {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, PARTITIONS)
                .boxed()
                .collect(Collectors.toMap(
                        partition -> new TopicPartition(topic, partition), partition -> OffsetSpec.latest()));
        return admin.listOffsets(ends).all().get().values().stream()
                .mapToLong(end -> end.offset())
                .sum();
    }

    /** The share of the first so many orders that pass a test. */
    double share(int count, Predicate<JsonNode> test) throws IOException {
        long read = 0;
        long passed = 0;
        try (Follower follower = Follower.fromStart(kafka, topic)) {
            while (read < count) {
                for (ConsumerRecord<byte[], byte[]> record : follower.poll(Duration.ofMillis(100))) {
                    read++;
                    passed += test.test(JSON.readTree(record.value())) ? 1 : 0;
                }
            }
        }
        return (double) passed / (double) read;
    }

    @Override
    public void close() {
        try (admin) {
            admin.deleteTopics(List.of(topic));
        }
    }
}
