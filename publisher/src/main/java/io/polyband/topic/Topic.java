package io.polyband.topic;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;

/** The topics of one job. */
public enum Topic {
    TICKS,
    QUERIES,
    BANDS,
    RESULTS,
    ENRICHED,
    DEAD_LETTERS,
    LATE,
    STATS,
    SUMMARIES,
    ALERTS,
    /** Each query's newest result. Only a job with {@code results.latest} has it. */
    LATEST,
    ITEM_STATES,
    /** What sources are to compute. */
    SOURCE_FORMULAS,

    /** The channels that gateways have heard of. Only a gateway creates it. */
    GATEWAY_CHANNELS,

    /** The filter's statements. Only {@code replay} asks for them. */
    MESSAGES;

    /** Room for the longest expression in any script. */
    public static final int MAX_QUERY_BYTES = 8 << 20;

    /** A publisher reads only the partitions of its own items. */
    public static final int BAND_PARTITIONS = 16;

    /** Gateways divide their work by the partitions of the topic of their channels. */
    public static final int CHANNEL_PARTITIONS = 16;

    /** How long a silent channel stays in that topic. */
    public static final Duration CHANNEL_MEMORY = Duration.ofDays(7);

    /** Only closed segments are compacted, and readers of these topics start from the beginning. */
    private static final String SMALL_SEGMENT_BYTES = Integer.toString(2 * MAX_QUERY_BYTES);

    /** The topic's name in a job with this name. */
    public String of(String job) {
        return job + "." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether a job can do without it, on a broker that does not let it be created. */
    public boolean isOptional() {
        return this == LATE || this == SUMMARIES || this == SOURCE_FORMULAS || this == ALERTS || this == ITEM_STATES;
    }

    public boolean isCompacted() {
        return this == QUERIES
                || this == BANDS
                || this == STATS
                || this == SOURCE_FORMULAS
                || this == LATEST
                || this == ITEM_STATES;
    }

    public NewTopic definition(String job, KafkaSettings kafka) {
        int partitions = switch (this) {
            case TICKS, RESULTS, LATEST, ENRICHED -> kafka.partitions();
            case BANDS -> BAND_PARTITIONS;
            case GATEWAY_CHANNELS -> CHANNEL_PARTITIONS;
            case QUERIES, DEAD_LETTERS, LATE, STATS, SUMMARIES, ALERTS, ITEM_STATES, SOURCE_FORMULAS, MESSAGES -> 1;
        };
        NewTopic topic = new NewTopic(of(job), Optional.of(partitions), Optional.ofNullable(kafka.replicationFactor()));
        if (this == GATEWAY_CHANNELS) {
            return topic.configs(Map.of(TopicConfig.RETENTION_MS_CONFIG, Long.toString(CHANNEL_MEMORY.toMillis())));
        }
        return !isCompacted()
                ? topic
                : topic.configs(Map.of(
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT,
                        TopicConfig.SEGMENT_BYTES_CONFIG,
                        SMALL_SEGMENT_BYTES,
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                        Integer.toString(MAX_QUERY_BYTES)));
    }
}
