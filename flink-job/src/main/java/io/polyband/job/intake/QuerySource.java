package io.polyband.job.intake;

import io.polyband.config.Config;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The queries topic, through Flink's Kafka source and a {@link QuerySourceReader}. It runs at a parallelism of 1, so
 * that the changes have one order.
 */
public final class QuerySource implements Source<QueryNews, KafkaPartitionSplit, KafkaSourceEnumState> {
    private static final long serialVersionUID = 1L;

    private final KafkaSettings kafka;
    private final String job;
    private final String topic;
    private final QueryFormat format;
    private final KafkaSource<QueryNews> connector;

    public QuerySource(Config config) {
        kafka = config.kafka();
        job = config.name();
        topic = Topic.QUERIES.of(job);
        format = new QueryFormat(config);
        connector = KafkaSource.<QueryNews>builder()
                .setProperties(Clients.consumerProperties(kafka, Map.of("commit.offsets.on.checkpoint", "false")))
                .setClientIdPrefix(topic)
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setDeserializer(format)
                .build();
    }

    @Override
    public SourceReader<QueryNews, KafkaPartitionSplit> createReader(SourceReaderContext context) throws Exception {
        SourceReader<QueryNews, KafkaPartitionSplit> reader = connector.createReader(context);
        // Reactive mode starts further readers, which get no partition.
        return context.getIndexOfSubtask() > 0
                ? reader
                : new QuerySourceReader(reader, new QueryHistory(kafka, topic, format));
    }

    @Override
    public Boundedness getBoundedness() {
        return connector.getBoundedness();
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) throws Exception {
        return new RunIssuer(
                connector.createEnumerator(new EnumeratorContext(context, true, false)), context, kafka, job);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws Exception {

        return new RunIssuer(
                connector.restoreEnumerator(new EnumeratorContext(context, true, false), state), context, kafka, job);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new BookmarkSplit.Serializer(connector.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return connector.getEnumeratorCheckpointSerializer();
    }
}
