package io.polyband.job;

import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.lane.Lanes;
import io.polyband.topic.KafkaSettings;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.CheckpointingMode;

/** The job's Flink options: its defaults, overridden by the cluster's, overridden by the {@code flink} section. */
public final class JobOptions {

    /** Each reader keeps a batch for every lane. */
    private static final int MOST_LANES = 1_024;

    private JobOptions() {}

    /** The lanes of a job with this {@code pipeline.max-parallelism}, which is negative if it is not set. */
    static Lanes lanes(int maxParallelism) {
        return maxParallelism < 0 ? Lanes.DEFAULT : new Lanes(Math.min(maxParallelism, MOST_LANES), 1);
    }

    public static Configuration of(Config config, Configuration cluster) {
        // A change of an alert is seen only after the next checkpoint, and under exactly-once so is a result.
        boolean awaited = config.kafka().delivery() == KafkaSettings.Delivery.EXACTLY_ONCE
                || config.results().webhook() != null;
        Map<ConfigOption<?>, String> defaults = Map.of(
                PipelineOptions.NAME, config.name(),
                PipelineOptions.GENERIC_TYPES, "false",
                PipelineOptions.AUTO_GENERATE_UIDS, "false",
                // No record is changed once it has been sent, so chained operators need no copy.
                PipelineOptions.OBJECT_REUSE, "true",
                StateBackendOptions.STATE_BACKEND, "rocksdb",
                CheckpointingOptions.INCREMENTAL_CHECKPOINTS, "true",
                CheckpointingOptions.CHECKPOINTING_INTERVAL, awaited ? "1s" : "10s",
                RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay",
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF, "15s",
                ExecutionOptions.BUFFER_TIMEOUT, "4ms");
        Configuration own = Configuration.fromMap(config.flink());
        Configuration merged = new Configuration(cluster);
        merged.addAll(own);
        // Flink prefers an option's new name to its old one, whoever has given which.
        Stream.concat(
                        defaults.keySet().stream(),
                        Stream.of(CheckpointingOptions.CHECKPOINTS_DIRECTORY, CheckpointingOptions.SAVEPOINT_DIRECTORY))
                .forEach(option -> given(option, own)
                        .or(() -> given(option, cluster))
                        .or(() -> Optional.ofNullable(defaults.get(option)))
                        .ifPresent(value -> merged.setString(option.key(), value)));
        // A chain takes its head's maximum parallelism, so a savepoint would not fit once the chains form differently,
        // as they do at a parallelism of 1.
        merged.set(PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM, false);
        requireAlignedCheckpoints(merged);
        return merged;
    }

    /** An option's value, under any of its names. */
    private static Optional<String> given(ConfigOption<?> option, Configuration options) {
        Map<String, String> values = options.toMap();
        return Stream.concat(
                        Stream.of(option.key()),
                        StreamSupport.stream(option.fallbackKeys().spliterator(), false)
                                .map(FallbackKey::getKey))
                .flatMap(name -> Stream.ofNullable(values.get(name)))
                .findFirst();
    }

    /** A checkpoint must cut all stages at the same epoch, and must hold no record in flight. */
    private static void requireAlignedCheckpoints(Configuration options) {
        try {
            if (options.get(CheckpointingOptions.ENABLE_UNALIGNED)
                    || options.get(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE)
                            != CheckpointingMode.EXACTLY_ONCE) {
                throw new BadInputException("Polyband needs aligned checkpoints: under flink, set "
                        + CheckpointingOptions.ENABLE_UNALIGNED.key() + " to false and "
                        + CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key() + " to EXACTLY_ONCE");
            }
        } catch (IllegalArgumentException e) {
            throw new BadInputException("flink: " + e.getMessage(), e);
        }
    }
}
