package io.polyband.job.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sinks for the job's topics. */
public final class Sinks {
    /** The most that a broker allows by default. The connector's own default of an hour fails the job. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private Sinks() {}

    /** A sink with the configured delivery. */
    public static KafkaSink<Outgoing> asConfigured(Config config, Topic topic) {
        return asConfigured(config, topic, "");
    }

    /** One of several such sinks for a topic, whose transactional ids must differ by a suffix. */
    public static KafkaSink<Outgoing> asConfigured(Config config, Topic topic, String suffix) {
        boolean once = config.kafka().delivery() == KafkaSettings.Delivery.EXACTLY_ONCE;
        return sink(config, topic, suffix, once ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE);
    }

    public static KafkaSink<Outgoing> atLeastOnce(Config config, Topic topic) {
        return sink(config, topic, "", DeliveryGuarantee.AT_LEAST_ONCE);
    }

    private static KafkaSink<Outgoing> sink(Config config, Topic topic, String suffix, DeliveryGuarantee guarantee) {
        String name = topic.of(config.name());
        return KafkaSink.<Outgoing>builder()
                .setKafkaProducerConfig(Clients.producerProperties(
                        config.kafka(),
                        Map.of(
                                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                                Long.toString(TRANSACTION_TIMEOUT.toMillis()))))
                .setDeliveryGuarantee(guarantee)
                .setTransactionalIdPrefix(name + suffix)
                .setRecordSerializer(new ToTopic(name))
                .build();
    }

    /** Leaves the Kafka timestamp to the producer: an old event time would have retention delete the record at once. */
    public static ProducerRecord<byte[], byte[]> toTopic(String topic, Outgoing record) {
        String key = record.key();
        return new ProducerRecord<>(topic, key == null ? null : key.getBytes(UTF_8), record.value());
    }

    private record ToTopic(String topic) implements KafkaRecordSerializationSchema<Outgoing> {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(Outgoing record, KafkaSinkContext context, @Nullable Long ts) {
            return toTopic(topic, record);
        }
    }
}
