package io.polyband.cli.dashboard;

import io.polyband.config.Config;
import io.polyband.schema.RegistryException;
import io.polyband.schema.SchemaPending;
import io.polyband.source.RowDecoder;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that reads a job's topics into the board. Every few seconds it asks where they end, which also shows that
 * the broker is there. The board is current while the feed keeps reaching those ends.
 */
final class TopicFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicFeed.class);
    private static final Duration SURVEY_EVERY = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(200);

    /** How many old records of each partition are read at the start. */
    private static final Map<Topic, Long> BACKLOG = Map.of(
            Topic.QUERIES,
            Long.MAX_VALUE,
            Topic.BANDS,
            Long.MAX_VALUE,
            Topic.RESULTS,
            100_000L,
            Topic.ENRICHED,
            100_000L,
            Topic.ITEM_STATES,
            Long.MAX_VALUE,
            Topic.ALERTS,
            200L,
            Topic.DEAD_LETTERS,
            1_000L,
            Topic.STATS,
            10L);

    private final Config config;
    private final Board board;
    private final Consumer<byte[], byte[]> consumer;
    private final Thread thread = new Thread(this::run, "dashboard-feed");
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Map<String, Topic> topics = new HashMap<>();
    private final Map<String, RowDecoder> tables = new HashMap<>();

    /** The topics that the dashboard can do without, and cannot read. */
    private final Set<String> barred = new HashSet<>();

    private final Map<TopicPartition, Long> unreached = new HashMap<>();
    private long surveyedAt = System.nanoTime() - SURVEY_EVERY.toNanos();
    private long endsTakenAt;
    private boolean marked;
    private boolean settled;

    TopicFeed(Config config, Board board) {
        this.config = config;
        this.board = board;
        this.consumer = Clients.consumer(
                config.kafka(),
                Map.of(
                        ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, Long.toString(PATIENCE.toMillis()),
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, Long.toString(POLL.toMillis())));
        BACKLOG.keySet().forEach(topic -> topics.put(topic.of(config.name()), topic));
        config.views().stream()
                .flatMap(view -> Stream.ofNullable(view.output()))
                .filter(own -> !own.merge())
                .forEach(own -> topics.putIfAbsent(own.topic(), Topic.ENRICHED));
        config.tables().stream()
                .filter(table -> table.topic() != null)
                .forEach(table -> tables.put(table.topic(), new RowDecoder(table, List.of())));
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        try {
            while (closed.getCount() > 0) {
                if (!step()) {
                    closed.await(1, TimeUnit.SECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            board.setGap("The dashboard has stopped reading the job's topics.");
        }
    }

    /** Returns whether there is something to read from. */
    private boolean step() {
        try {
            if (System.nanoTime() - surveyedAt >= SURVEY_EVERY.toNanos()) {
                survey();
            }
            if (consumer.assignment().stream().noneMatch(partition -> topicOf(partition) == Topic.RESULTS)) {
                board.setGap("There is no topic " + Topic.RESULTS.of(config.name()) + " yet. Is the job running?");
                return false;
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                take(record);
            }
            judge();
            return true;
        } catch (WakeupException e) {
            return true;
        } catch (KafkaException e) {
            if (e instanceof TopicAuthorizationException refusal
                    && refusal.unauthorizedTopics().stream().anyMatch(this::isDispensable)) {
                refusal.unauthorizedTopics().stream()
                        .filter(this::isDispensable)
                        .forEach(topic -> bar(topic, "it may not be read"));
                return true;
            }
            board.setGap(new BrokerException(config.kafka(), e).getMessage());
            unreached.clear();
            surveyedAt = System.nanoTime() - SURVEY_EVERY.toNanos();
            return false;
        }
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        RowDecoder rows = tables.get(record.topic());
        if (rows == null) {
            board.accept(Objects.requireNonNull(topics.get(record.topic())), record.key(), record.value());
        } else if (!barred.contains(record.topic())) {
            try {
                SchemaPending.awaiting(() -> rows.decode(record)).rows().forEach(board::accept);
            } catch (RegistryException e) {
                bar(record.topic(), String.valueOf(e.getMessage()));
            }
        }
    }

    private boolean isDispensable(String name) {
        Topic topic = topics.get(name);
        return !barred.contains(name)
                && (topic == null
                        ? tables.containsKey(name)
                        : topic.isOptional() || !name.equals(topic.of(config.name())));
    }

    private void bar(String topic, String why) {
        LOG.warn("The dashboard goes without {} until it is started again: {}", topic, why);
        barred.add(topic);
        surveyedAt = System.nanoTime() - SURVEY_EVERY.toNanos();
    }

    private void survey() {
        // The first pass brings the statistics, and its ends are then taken again, as a mark needs ends that come after
        // it.
        if (!marked && board.canMark()) {
            unreached.clear();
        }
        if (unreached.isEmpty()) {
            marked = board.mark();
            settled = false;
        }
        Set<TopicPartition> partitions = new HashSet<>();
        for (String topic : Stream.concat(topics.keySet().stream(), tables.keySet().stream())
                .filter(name -> !barred.contains(name))
                .toList()) {
            consumer.partitionsFor(topic).forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        if (!partitions.equals(consumer.assignment())) {
            follow(ends);
        }
        surveyedAt = System.nanoTime();
        if (unreached.isEmpty()) {
            endsTakenAt = surveyedAt;
            unreached.putAll(ends);
        } else {
            unreached.keySet().retainAll(partitions);
            unreached.replaceAll((partition, end) -> Math.min(end, ends.getOrDefault(partition, end)));
        }
    }

    private void follow(Map<TopicPartition, Long> ends) {
        List<TopicPartition> added = ends.keySet().stream()
                .filter(partition -> !consumer.assignment().contains(partition))
                .toList();
        Map<TopicPartition, OffsetAndTimestamp> repeats = repeats(added.stream()
                .filter(partition -> topicOf(partition) == Topic.RESULTS)
                .toList());
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(added);
        consumer.assign(ends.keySet());
        beginnings.forEach((partition, beginning) -> {
            long backlog =
                    Optional.ofNullable(topicOf(partition)).map(BACKLOG::get).orElse(Long.MAX_VALUE);
            long start = Math.max(beginning, ends.getOrDefault(partition, 0L) - backlog);
            OffsetAndTimestamp repeat = repeats.get(partition);
            consumer.seek(partition, repeat == null ? start : Math.min(start, repeat.offset()));
            if (topicOf(partition) == Topic.DEAD_LETTERS) {
                board.skipDeadLetters(start - beginning);
            }
        });
    }

    /** Each query's result is repeated, so reading back that far finds them all. The job may have stopped long ago. */
    private Map<TopicPartition, OffsetAndTimestamp> repeats(List<TopicPartition> results) {
        long span =
                config.results().repeatAfter().multipliedBy(2).plusMinutes(1).toMillis();
        long now = System.currentTimeMillis();
        long back = 60_000;
        while (back < now && firstAfter(results, now - back).values().stream().allMatch(Objects::isNull)) {
            back *= 2;
        }
        return firstAfter(results, now - back - span);
    }

    private Map<TopicPartition, OffsetAndTimestamp> firstAfter(List<TopicPartition> partitions, long time) {
        return consumer.offsetsForTimes(
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> Math.max(0, time))));
    }

    private void judge() {
        unreached.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
        boolean recent = System.nanoTime() - endsTakenAt < PATIENCE.toNanos();
        if (!marked && board.canMark()) {
            surveyedAt = System.nanoTime() - SURVEY_EVERY.toNanos();
        } else if (unreached.isEmpty() && recent) {
            if (!settled) {
                settled = true;
                board.settle();
            }
            board.setGap(null);
        } else if (!recent || board.gap() != null) {
            board.setGap("The dashboard is catching up with the job's topics.");
        }
    }

    /** Null for a table's. */
    private @Nullable Topic topicOf(TopicPartition partition) {
        return topics.get(partition.topic());
    }

    @Override
    public void close() {
        closed.countDown();
        consumer.wakeup();
        try {
            thread.join();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
