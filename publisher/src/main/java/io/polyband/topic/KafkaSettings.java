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

    /** The name of one of a job's consumer groups. A {@code group.id} of the user's names the ticks', and starts the others. */
    public String group(String job, String part) {
        String given = properties.get("group.id");
        return given == null ? job + "." + part : part.equals("job") ? given : given + "." + part;
    }

    /** Shows the keys of the properties, but not their values. */
    @Override
    public String toString() {
        return "KafkaSettings[bootstrapServers=%s, properties=%s, delivery=%s, partitions=%d, replicationFactor=%s]"
                .formatted(bootstrapServers, properties.keySet(), delivery, partitions, replicationFactor);
    }
}
