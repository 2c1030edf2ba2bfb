package io.polyband.job.alert;

import static java.util.Objects.requireNonNull;

import io.polyband.feed.Json;
import io.polyband.job.state.TopicPosition;
import io.polyband.record.AlertJson;
import io.polyband.record.DeadLetter;
import io.polyband.record.WebhookCounts;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that read the alerts topic and post its records. Those of one query go one after another, and others beside them. */
final class Dispatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final int AT_ONCE = 4;
    private static final int BATCH = 200;

    /** The topic may gain partitions, or be made anew. */
    private static final Duration DESCRIBE_EVERY = Duration.ofSeconds(2);

    private final KafkaSettings kafka;
    private final String topic;
    private final Poster poster;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(AT_ONCE + 1, new ExecutorThreadFactory("polyband-webhook"));

    private final Queue<DeadLetter> unsent = new ConcurrentLinkedQueue<>();
    private final AtomicLong delivered = new AtomicLong();
    private final AtomicLong rejected = new AtomicLong();
    private final AtomicLong underWay = new AtomicLong();
    private volatile long unread;
    private volatile TopicPosition position;

    private Dispatcher(KafkaSettings kafka, String topic, TopicPosition start, Poster poster) {
        this.kafka = kafka;
        this.topic = topic;
        this.poster = poster;
        position = start;
    }

    static Dispatcher start(KafkaSettings kafka, String topic, TopicPosition start, Poster poster) {
        Dispatcher dispatcher = new Dispatcher(kafka, topic, start, poster);
        dispatcher.threads.execute(dispatcher::run);
        return dispatcher;
    }

    /** All before it has been delivered or rejected. */
    TopicPosition position() {
        return position;
    }

    WebhookCounts counts() {
        return new WebhookCounts(delivered.get(), poster.failures(), rejected.get(), underWay.get() + unread);
    }

    void takeRejected(java.util.function.Consumer<DeadLetter> each) {
        for (DeadLetter letter = unsent.poll(); letter != null; letter = unsent.poll()) {
            each.accept(letter);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void run() {
        while (!threads.isShutdown()) {
            try (Consumer<byte[], byte[]> consumer = Clients.consumer(
                            kafka, Map.of(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.toString(BATCH)));
                    Admin admin = Clients.admin(kafka)) {
                while (!threads.isShutdown()) {
                    follow(admin, consumer);
                    long describedAt = System.nanoTime();
                    while (System.nanoTime() - describedAt < DESCRIBE_EVERY.toNanos()) {
                        dispatch(consumer);
                    }
                }
            } catch (RuntimeException | ExecutionException e) {
                if (!threads.isShutdown()) {
                    poster.fail(topic + " cannot be read (" + e.getClass().getSimpleName() + ")");
                    LockSupport.parkNanos(POLL.multipliedBy(4).toNanos());
                }
            } catch (InterruptedException e) {
                LOG.debug("The webhook's dispatcher has been stopped");
            }
        }
    }

    private void follow(Admin admin, Consumer<byte[], byte[]> consumer)
            throws InterruptedException, ExecutionException {
        TopicDescription found = requireNonNull(
                admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
        String id = String.valueOf(found.topicId());
        if (id.equals(position.topicId())
                && found.partitions().size() == consumer.assignment().size()) {
            return;
        }
        position = position.in(id);
        List<TopicPartition> partitions = found.partitions().stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        ends.forEach((partition, end) -> {
            Long saved = position.offsets().get(partition.partition());
            OffsetAndTimestamp first = saved != null
                    ? null
                    : consumer.offsetsForTimes(Map.of(partition, position.since()))
                            .get(partition);
            consumer.seek(partition, saved != null ? saved : first != null ? first.offset() : end);
        });
    }

    private void dispatch(Consumer<byte[], byte[]> consumer) throws InterruptedException, ExecutionException {
        Map<Integer, List<ConsumerRecord<byte[], byte[]>>> shares = new HashMap<>();
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
            if (AlertJson.read(record.value()).isPresent()) {
                shares.computeIfAbsent(
                                Math.floorMod(Arrays.hashCode(record.key()), AT_ONCE), share -> new ArrayList<>())
                        .add(record);
            }
        }
        underWay.set(shares.values().stream().mapToInt(List::size).sum());
        unread = consumer.assignment().stream()
                .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                .sum();
        Map<Integer, Long> next =
                consumer.assignment().stream().collect(Collectors.toMap(TopicPartition::partition, consumer::position));
        List<Future<?>> posts = shares.values().stream()
                .<Future<?>>map(share -> threads.submit(() -> post(share)))
                .toList();
        for (Future<?> post : posts) {
            await(post, consumer, next);
        }
        position = new TopicPosition(position.topicId(), position.since(), next);
    }

    /** While the receiver keeps it waiting, it counts what piles up. */
    private void await(Future<?> post, Consumer<byte[], byte[]> consumer, Map<Integer, Long> next)
            throws InterruptedException, ExecutionException {
        while (true) {
            try {
                post.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException slow) {
                try {
                    unread = consumer.endOffsets(consumer.assignment(), POLL).entrySet().stream()
                            .mapToLong(end -> end.getValue()
                                    - next.getOrDefault(end.getKey().partition(), 0L))
                            .sum();
                } catch (KafkaException e) {
                    LOG.debug("Kafka does not say where {} ends", topic, e);
                }
            }
        }
    }

    private boolean post(List<ConsumerRecord<byte[], byte[]>> records) throws InterruptedException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            Optional<String> refusal = poster.deliver(Json.tree(record.value()));
            refusal.ifPresent(reason -> unsent.add(DeadLetter.of(record, reason)));
            (refusal.isPresent() ? rejected : delivered).incrementAndGet();
            underWay.decrementAndGet();
        }
        return true;
    }
}
