package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import io.polyband.query.QueryChange;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads the whole queries topic at a start. Saved offsets alone would not do: compaction removes a tombstone after a
 * while, and the query that it ended would then run for good.
 */
record QueryHistory(KafkaSettings kafka, String topic, QueryFormat format) {

    /**
     * What the topic held.
     *
     * @param records for each id what the records before the saved offsets come to, and then all later ones
     * @param onlyIds if records may have gone unread, the ids that the topic still knows; any other query has ended
     * @param ends where reading carries on
     */
    record Found(
            List<QueryNews> records, @Nullable List<String> onlyIds, String topicId, Map<TopicPartition, Long> ends) {}

    /** Reads to the present end, for a job that has read up to the saved splits. */
    Found read(List<KafkaPartitionSplit> saved) {
        TopicDescription description = describe();
        String topicId = String.valueOf(description.topicId());
        List<TopicPartition> partitions = description.partitions().stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        try (Consumer<byte[], byte[]> consumer =
                Clients.consumer(kafka, Map.of(ConsumerConfig.CLIENT_ID_CONFIG, topic + "-start"))) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            boolean remade = saved.stream().anyMatch(split -> !fits(split, topicId, ends));
            Map<Integer, Long> readBefore = new HashMap<>();
            if (!remade) {
                saved.forEach(split -> readBefore.put(split.getPartition(), Math.max(0, split.getStartingOffset())));
            }
            Reading reading = new Reading(format, readBefore);
            while (partitions.stream()
                    .anyMatch(partition -> consumer.position(partition) < ends.getOrDefault(partition, 0L))) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    if (record.offset() < ends.getOrDefault(new TopicPartition(topic, record.partition()), 0L)) {
                        reading.take(record);
                    }
                }
            }
            long written = ends.values().stream().mapToLong(Long::longValue).sum()
                    - readBefore.values().stream().mapToLong(Long::longValue).sum();
            boolean missedSome = remade || reading.newRecords < written;
            return new Found(reading.records(), missedSome ? List.copyOf(reading.ids) : null, topicId, ends);
        } catch (KafkaException e) {
            throw new BrokerException(kafka, e);
        }
    }

    private static boolean fits(KafkaPartitionSplit saved, String topicId, Map<TopicPartition, Long> ends) {
        Bookmark bookmark = BookmarkSplit.bookmarkOf(saved);
        return Objects.requireNonNullElse(bookmark.topicId(), topicId).equals(topicId)
                && bookmark.offset() <= ends.getOrDefault(saved.getTopicPartition(), 0L);
    }

    private TopicDescription describe() {
        try (Admin admin = Clients.admin(kafka)) {
            return Objects.requireNonNull(admin.describeTopics(List.of(topic))
                    .allTopicNames()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .get(topic));
        }
    }

    /** Sums up the records that the job has read before, and keeps the others as they are. */
    private static final class Reading {
        final Set<String> ids = new HashSet<>();
        long newRecords;
        private final QueryFormat format;
        private final Map<Integer, Long> readBefore;
        private final Map<String, QueryChange> old = new LinkedHashMap<>();
        private final List<QueryNews> news = new ArrayList<>();

        Reading(QueryFormat format, Map<Integer, Long> readBefore) {
            this.format = format;
            this.readBefore = readBefore;
        }

        void take(ConsumerRecord<byte[], byte[]> record) {
            boolean isNew = record.offset() >= readBefore.getOrDefault(record.partition(), 0L);
            newRecords += isNew ? 1 : 0;
            QueryNews read = format.read(record);
            QueryChange change = read.change();
            if (isNew) {
                news.add(read);
            } else if (change != null) {
                old.merge(change.id(), change, (earlier, later) -> later.after(earlier));
            }
            if (change != null) {
                ids.add(change.id());
            }
        }

        List<QueryNews> records() {
            news.addAll(0, old.values().stream().map(QueryNews::of).toList());
            return news;
        }
    }
}
