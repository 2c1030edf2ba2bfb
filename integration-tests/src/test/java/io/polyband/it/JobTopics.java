package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.provision.Topics;
import io.polyband.record.DeadLetter;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.topic.Clients;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A test's side of a job's topics: it sends records, remembers the ticks, and reads what the job has written. */
public final class JobTopics implements AutoCloseable {
    /** Generous, as it is only ever used up by a test that fails. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Config config;
    private final Producer<byte[], byte[]> producer;
    private final List<Tick> sent = Collections.synchronizedList(new ArrayList<>());
    private final Map<Topic, Follower> followers = new EnumMap<>(Topic.class);
    private final Map<Topic, List<ConsumerRecord<byte[], byte[]>>> received = new EnumMap<>(Topic.class);

    public JobTopics(Config config) {
        this.config = config;
        config.tables().forEach(table -> Topics.ensure(config, table));
        Topics.ensure(config);
        // It keeps what it knows of a broker that is away, and so goes on taking records.
        producer = Clients.producer(
                config.kafka(),
                Map.of(
                        "metadata.recovery.strategy",
                        "none",
                        "delivery.timeout.ms",
                        "300000",
                        "max.request.size",
                        Integer.toString(Topic.MAX_QUERY_BYTES)));
    }

    public Config config() {
        return config;
    }

    public void send(Tick tick) {
        sendTo(null, tick);
    }

    /** Sends a tick to the given partition, or by its item for null. */
    public void sendTo(Integer partition, Tick tick) {
        sent.add(tick);
        send(new ProducerRecord<>(
                Topic.TICKS.of(config.name()), partition, tick.item().getBytes(UTF_8), TickJson.write(tick)));
    }

    /** Notes a tick that the topic holds already. */
    public void recall(Tick tick) {
        sent.add(tick);
    }

    /** Sends a tick that no audit is to know of. */
    public void sendAside(Integer partition, Tick tick) {
        send(new ProducerRecord<>(
                Topic.TICKS.of(config.name()), partition, tick.item().getBytes(UTF_8), TickJson.write(tick)));
    }

    /** Adds or replaces a live query, or with null removes it. */
    public void sendQuery(String id, String json) {
        sendRaw(Topic.QUERIES, id, json == null ? null : json.getBytes(UTF_8));
    }

    public void sendRaw(Topic topic, String key, byte[] value) {
        send(new ProducerRecord<>(topic.of(config.name()), key == null ? null : key.getBytes(UTF_8), value));
    }

    /** Writes a record of a table's topic. Single quotes in it stand for double ones. */
    public void sendRow(String topic, String key, String json) {
        send(new ProducerRecord<>(
                topic,
                key == null ? null : key.replace('\'', '"').getBytes(UTF_8),
                json == null ? null : json.replace('\'', '"').getBytes(UTF_8)));
    }

    /** Waits until the broker has all that was sent. */
    public void flush() {
        producer.flush();
    }

    /** Deletes all that the ticks topic holds, as its retention would. */
    public void deleteTicks() throws ExecutionException, InterruptedException {
        flush();
        Map<TopicPartition, RecordsToDelete> toTheEnd = new HashMap<>();
        for (int partition = 0; partition < config.kafka().partitions(); partition++) {
            toTheEnd.put(
                    new TopicPartition(Topic.TICKS.of(config.name()), partition), RecordsToDelete.beforeOffset(-1));
        }
        try (Admin admin = Clients.admin(config.kafka())) {
            admin.deleteRecords(toTheEnd).all().get();
        }
    }

    /** The ticks sent so far, in time order. */
    public List<Tick> ticks() {
        return List.copyOf(sent).stream()
                .sorted(Comparator.comparingLong(Tick::ts))
                .toList();
    }

    /** All committed records of a topic. */
    public List<ConsumerRecord<byte[], byte[]>> records(Topic topic) {
        List<ConsumerRecord<byte[], byte[]>> records = received.computeIfAbsent(topic, key -> new ArrayList<>());
        followers
                .computeIfAbsent(topic, key -> Follower.fromStart(config.kafka(), key.of(config.name())))
                .readToEnd(records::add);
        return List.copyOf(records);
    }

    /** All committed records of the topic with this last part, as any reader of JSON sees them. */
    public List<JsonNode> json(String suffix) {
        List<JsonNode> records = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : Follower.readAll(config.kafka(), config.name() + "." + suffix)) {
            try {
                records.add(JSON.readTree(record.value()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return records;
    }

    public List<Result> results() {
        return read(Topic.RESULTS, ResultJson::read);
    }

    public List<DeadLetter> deadLetters() {
        return read(Topic.DEAD_LETTERS, DeadLetter::read);
    }

    /** Waits until a query's latest result meets a condition. */
    public Result awaitResult(String query, Predicate<Result> wanted) {
        return awaitPresent(() -> results().stream()
                .filter(result -> result.query().equals(query))
                .reduce((earlier, later) -> later)
                .filter(wanted));
    }

    /** Waits until the job's latest statistics meet a condition. */
    public Stats awaitStats(Predicate<Stats> wanted) {
        return awaitPresent(() -> read(Topic.STATS, Stats::read).stream()
                .reduce((earlier, later) -> later)
                .filter(wanted));
    }

    /** Waits until every tick that was sent has taken effect. */
    public Stats awaitRest() {
        long newest = newestSent();
        return awaitStats(stats -> stats.resting() && stats.totals().ticks() >= sent.size() && stats.time() >= newest);
    }

    /** While ticks keep coming: waits until the job has gone a second past those sent so far. */
    public void awaitProgress() {
        long target = newestSent() + 1_000;
        awaitStats(stats -> stats.time() >= target);
    }

    /** Waits until a checkpoint covers the ticks sent so far, as the offsets that the job commits show. */
    public void awaitCheckpoint() {
        int count = sent.size();
        try (Admin admin = Clients.admin(config.kafka())) {
            await().atMost(PATIENCE)
                    .pollInSameThread()
                    .ignoreExceptionsInstanceOf(ExecutionException.class)
                    .until(() -> admin
                                    .listConsumerGroupOffsets(config.name() + ".job")
                                    .partitionsToOffsetAndMetadata()
                                    .get()
                                    .values()
                                    .stream()
                                    .mapToLong(OffsetAndMetadata::offset)
                                    .sum()
                            >= count);
        }
    }

    /** Waits until the results hold for all ticks that were sent, with none false and at least this share ok. */
    public void awaitAudit(double leastOkShare) {
        awaitRest();
        await().atMost(PATIENCE).pollInSameThread().untilAsserted(() -> {
            Audit.Report report = Audit.of(Workload.of(config.queries()), ticks().iterator(), results());
            assertThat(report.firstViolation()).isNull();
            assertThat(report.okShare()).isGreaterThanOrEqualTo(leastOkShare);
        });
    }

    @Override
    public void close() {
        followers.values().forEach(Follower::close);
        producer.close(Duration.ofSeconds(5));
    }

    private long newestSent() {
        return List.copyOf(sent).stream().mapToLong(Tick::ts).max().orElseThrow();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the test that waits for its effect.
    private void send(ProducerRecord<byte[], byte[]> record) {
        producer.send(record);
    }

    private <T> List<T> read(Topic topic, Function<byte[], Optional<T>> format) {
        return records(topic).stream()
                .flatMap(record -> format.apply(record.value()).stream())
                .toList();
    }

    private static <T> T awaitPresent(Callable<Optional<T>> attempt) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .until(attempt, Optional::isPresent)
                .orElseThrow();
    }
}
