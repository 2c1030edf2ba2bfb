package io.polyband.job.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.provision.Rights;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sinks for the job's topics. */
public final class Sinks {
    /** The most that a broker allows by default. The connector's own default of an hour fails the job. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private static final Logger LOG = LoggerFactory.getLogger(Sinks.class);

    private Sinks() {}

    /** A sink with the configured delivery. */
    public static KafkaSink<Outgoing> asConfigured(Config config, Topic topic) {
        return asConfigured(config, topic, "", List.of());
    }

    /** One of several such sinks for a topic, whose transactional ids differ by their suffixes. */
    public static KafkaSink<Outgoing> asConfigured(Config config, Topic topic, String suffix, List<String> suffixes) {
        return asConfigured(config, topic, topic.of(config.name()), suffix, suffixes);
    }

    /** The same for a topic of this name, which stands in for one of the job's and takes its transactional ids. */
    public static KafkaSink<Outgoing> asConfigured(
            Config config, Topic role, String name, String suffix, List<String> suffixes) {
        if (config.kafka().delivery() != KafkaSettings.Delivery.EXACTLY_ONCE) {
            return atLeastOnce(config, role, name);
        }
        // A sink with a pool aborts every open transaction whose id starts as its own do.
        boolean shadows = suffixes.stream().anyMatch(other -> other.startsWith(suffix) && !other.equals(suffix));
        return builder(config, name)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(role.of(config.name()) + suffix)
                .setTransactionNamingStrategy(shadows ? TransactionNamingStrategy.INCREMENTING : naming(config, name))
                .build();
    }

    public static KafkaSink<Outgoing> atLeastOnce(Config config, Topic topic) {
        return atLeastOnce(config, topic, topic.of(config.name()));
    }

    private static KafkaSink<Outgoing> atLeastOnce(Config config, Topic role, String name) {
        return builder(config, name)
                .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                .setTransactionalIdPrefix(role.of(config.name()))
                .build();
    }

    /**
     * Adds a sink with one writer. Reactive mode gives it more subtasks, and saved state forbids a maximum that would stop that, so all
     * records are sent to the first.
     */
    public static void writeInOrder(String name, DataStream<Outgoing> records, Sink<Outgoing> sink) {
        records.global().sinkTo(sink).name(name).uid(name).setParallelism(1);
    }

    private static KafkaSinkBuilder<Outgoing> builder(Config config, String topic) {
        return KafkaSink.<Outgoing>builder()
                .setKafkaProducerConfig(Clients.producerProperties(
                        config.kafka(),
                        Map.of(
                                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                                Long.toString(TRANSACTION_TIMEOUT.toMillis()))))
                .setRecordSerializer(new ToTopic(topic));
    }

    /** A pool of transactional ids needs the broker to list the open transactions, which a job that may only write cannot ask. */
    private static TransactionNamingStrategy naming(Config config, String topic) {
        if (Rights.seesTransactions(config.kafka(), topic)) {
            return TransactionNamingStrategy.POOLING;
        }
        LOG.warn(
                "The broker does not tell the open transactions on {}, so each checkpoint takes a new transactional id. Let the job read that topic.",
                topic);
        return TransactionNamingStrategy.INCREMENTING;
    }

    /** Leaves the Kafka timestamp to the producer: an old event time would have retention delete the record at once. */
    public static ProducerRecord<byte[], byte[]> toTopic(String topic, Outgoing record) {
        String key = record.key();
        return new ProducerRecord<>(
                Objects.requireNonNullElse(record.topic(), topic),
                key == null ? null : key.getBytes(UTF_8),
                record.value());
    }

    private record ToTopic(String topic)
            implements KafkaRecordSerializationSchema<Outgoing>, KafkaDatasetFacetProvider {
        /** Tells the sink where to look for transactions that were left open. */
        @Override
        public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
            return Optional.of(new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(List.of(topic))));
        }

        @Override
        public ProducerRecord<byte[], byte[]> serialize(Outgoing record, KafkaSinkContext context, @Nullable Long ts) {
            return toTopic(topic, record);
        }
    }
}
