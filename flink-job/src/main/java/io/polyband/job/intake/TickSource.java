package io.polyband.job.intake;

import io.polyband.config.Config;
import io.polyband.config.topic.TopicStart;
import io.polyband.lane.Lanes;
import io.polyband.topic.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Flink's Kafka source with a reader of our own. The connector finds and assigns partitions and stores their offsets.
 * Its reader cannot serve the clock, since it calls a partition idle after a silence even if records are waiting there.
 */
public final class TickSource implements Source<Fetch, KafkaPartitionSplit, KafkaSourceEnumState> {
    private static final long serialVersionUID = 1L;

    /** How often new partitions are looked for, in milliseconds. The clock stands still until they are read. */
    private static final long DISCOVERY_MS = 1_000;

    private final TickTopics topics;
    private final KafkaSource<byte[]> connector;

    public TickSource(Config config, Lanes lanes) {
        this(config, TickTopics.of(config, lanes));
    }

    /** A source of a view's events. */
    public static TickSource ofEvents(
            Config config, String topic, TopicStart start, Duration lateness, EventFormat format) {
        return new TickSource(config, TickTopics.ofEvents(config, topic, start, lateness, format));
    }

    private TickSource(Config config, TickTopics topics) {
        this.topics = topics;
        connector = KafkaSource.<byte[]>builder()
                .setProperties(Clients.consumerProperties(
                        config.kafka(),
                        Map.of(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), Long.toString(DISCOVERY_MS))))
                .setGroupId(topics.group())
                .setTopics(topics.names())
                .setStartingOffsets(new Starts(topics))
                .setDeserializer(KafkaRecordDeserializationSchema.valueOnly(ByteArrayDeserializer.class))
                .build();
    }

    /** Where a Kafka source starts when there is no saved state. */
    private static OffsetsInitializer start(TopicStart start) {
        if (start instanceof TopicStart.At at) {
            return OffsetsInitializer.timestamp(at.ts());
        }
        return start instanceof TopicStart.Latest ? OffsetsInitializer.latest() : OffsetsInitializer.earliest();
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Fetch, KafkaPartitionSplit> createReader(SourceReaderContext context) {
        return new TickSourceReader(topics, context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return new Pacemaker(connector.createEnumerator(forConnector(context)), context, new Pacemaker.Saved(Map.of()));
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        // The readers drop the partitions of topics that have left the configuration. Were they remembered as assigned,
        // a topic that came back would never be read, and the clock would wait for it for good.
        KafkaSourceEnumState kept = new KafkaSourceEnumState(
                state.splits().stream()
                        .filter(known -> topics.names().contains(known.split().getTopic()))
                        .collect(Collectors.toSet()),
                state.initialDiscoveryFinished());
        Map<String, Integer> sizes = new HashMap<>();
        kept.splits()
                .forEach(known ->
                        sizes.merge(known.split().getTopic(), known.split().getPartition() + 1, Math::max));
        return new Pacemaker(
                connector.restoreEnumerator(forConnector(context), kept), context, new Pacemaker.Saved(sizes));
    }

    /** A view whose topic has gone stands still, and leaves the rest of the job alone. */
    private EnumeratorContext forConnector(SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return new EnumeratorContext(context, false, topics.events() != null);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new BookmarkSplit.Serializer(connector.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return connector.getEnumeratorCheckpointSerializer();
    }

    /** Each topic has its own start, and a table is read from its beginning. */
    private record Starts(TickTopics topics) implements OffsetsInitializer {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
            Map<TopicPartition, Long> starts = new HashMap<>();
            partitions.stream()
                    .collect(Collectors.groupingBy(partition -> startOf(partition.topic())))
                    .forEach((start, alike) -> starts.putAll(start(start).getPartitionOffsets(alike, retriever)));
            return starts;
        }

        private TopicStart startOf(String topic) {
            return topics.table(topic) == null ? topics.ticks().startOf(topic) : new TopicStart.Earliest();
        }

        @Override
        @SuppressWarnings("deprecation") // The connector's signature.
        public org.apache.kafka.clients.consumer.OffsetResetStrategy getAutoOffsetResetStrategy() {
            return start(topics.ticks().start()).getAutoOffsetResetStrategy();
        }
    }
}
