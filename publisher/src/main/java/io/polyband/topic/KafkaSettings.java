package io.polyband.topic;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code kafka} section.
 *
 * @param bootstrapServers null if no broker is configured
 * @param properties for every Kafka client; they may hold secrets
 * @param partitions of the topics that Polyband creates
 * @param replicationFactor of those topics; null for the broker's default
 */
public record KafkaSettings(
        @Nullable String bootstrapServers,
        Map<String, String> properties,
        Delivery delivery,
        int partitions,
        @Nullable Short replicationFactor)
        implements Serializable {

    /** What readers of the results may see after a failure. */
    public enum Delivery {
        AT_LEAST_ONCE,
        EXACTLY_ONCE
    }

    public KafkaSettings {
        properties = Map.copyOf(properties);
    }

    public KafkaSettings withBootstrapServers(String servers) {
        return new KafkaSettings(servers, properties, delivery, partitions, replicationFactor);
    }

    /** Shows the keys of the properties, but not their values. */
    @Override
    public String toString() {
        return "KafkaSettings[bootstrapServers=%s, properties=%s, delivery=%s, partitions=%d, replicationFactor=%s]"
                .formatted(bootstrapServers, properties.keySet(), delivery, partitions, replicationFactor);
    }
}
