package io.polyband.job.report;

import io.polyband.delivery.Standing;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out when results that the broker has taken can be read, which under exactly-once is only once their transaction
 * has ended in every partition. It notes where the topic ends, and waits until a reader of committed records would get
 * that far. It never blocks. Not thread-safe.
 */
final class ReadableCheck implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReadableCheck.class);

    /** The results up to a standing lie before these ends. */
    private record Written(Standing standing, Map<TopicPartition, Long> ends) {}

    private record Answer(Written written, boolean readable) {}

    private final Admin admin;
    private final String topic;
    private @Nullable CompletableFuture<Answer> answer;
    private Standing readable = Standing.NONE;

    ReadableCheck(KafkaSettings kafka, String topic) {
        admin = Clients.admin(kafka);
        this.topic = topic;
    }

    /** Takes the last answer if it has come, asks again, and returns the newest standing known to be readable. */
    Standing update(Standing delivered) {
        if (answer != null && !answer.isDone()) {
            return readable;
        }
        Answer last = answer == null
                ? null
                : answer.exceptionally(ReadableCheck::none).join();
        if (last != null && !last.readable()) {
            answer = compare(last.written()).toCompletableFuture();
            return readable;
        }
        readable = last == null ? readable : last.written().standing();
        answer = delivered.equals(readable)
                ? null
                : noteEnds(delivered).thenCompose(this::compare).toCompletableFuture();
        return readable;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private CompletionStage<Written> noteEnds(Standing delivered) {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .toCompletionStage()
                .thenApply(found -> found.values().stream()
                        .flatMap(description -> description.partitions().stream())
                        .map(partition -> new TopicPartition(topic, partition.partition()))
                        .toList())
                .thenCompose(partitions -> ends(partitions, IsolationLevel.READ_UNCOMMITTED))
                .thenApply(ends -> new Written(delivered, ends));
    }

    private CompletionStage<Answer> compare(Written written) {
        return ends(written.ends().keySet(), IsolationLevel.READ_COMMITTED)
                .thenApply(committed -> new Answer(
                        written,
                        committed.entrySet().stream()
                                .allMatch(
                                        end -> end.getValue() >= written.ends().getOrDefault(end.getKey(), 0L))));
    }

    private CompletionStage<Map<TopicPartition, Long>> ends(
            Collection<TopicPartition> partitions, IsolationLevel level) {
        Map<TopicPartition, OffsetSpec> latest =
                partitions.stream().collect(Collectors.toMap(name -> name, name -> OffsetSpec.latest()));
        return admin.listOffsets(latest, new ListOffsetsOptions(level))
                .all()
                .toCompletionStage()
                .thenApply(ends -> ends.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, end -> end.getValue().offset())));
    }

    private static @Nullable Answer none(Throwable failure) {
        LOG.warn(
                "Kafka does not say which results can be read, so the statistics' time stands still: {}",
                failure.toString());
        return null;
    }
}
