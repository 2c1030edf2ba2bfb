package io.polyband.job;

import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.lane.Lanes;
import io.polyband.topic.KafkaSettings;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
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
        // Under exactly-once a result is seen only after the next checkpoint.
        boolean once = config.kafka().delivery() == KafkaSettings.Delivery.EXACTLY_ONCE;
        Map<String, String> options = new HashMap<>(Map.of(
                PipelineOptions.NAME.key(), config.name(),
                PipelineOptions.GENERIC_TYPES.key(), "false",
                PipelineOptions.AUTO_GENERATE_UIDS.key(), "false",
                StateBackendOptions.STATE_BACKEND.key(), "rocksdb",
                CheckpointingOptions.INCREMENTAL_CHECKPOINTS.key(), "true",
                CheckpointingOptions.CHECKPOINTING_INTERVAL.key(), once ? "1s" : "10s",
                RestartStrategyOptions.RESTART_STRATEGY.key(), "exponential-delay",
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF.key(), "15s",
                ExecutionOptions.BUFFER_TIMEOUT.key(), "4ms"));
        // No record is changed once it has been sent, so chained operators need no copy.
        options.put(PipelineOptions.OBJECT_REUSE.key(), "true");
        options.putAll(cluster.toMap());
        options.putAll(config.flink());
        Configuration merged = Configuration.fromMap(options);
        // A chain takes its head's maximum parallelism, so a savepoint would not fit once the chains form differently,
        // as they do at a parallelism of 1.
        merged.set(PipelineOptions.OPERATOR_CHAINING_CHAIN_OPERATORS_WITH_DIFFERENT_MAX_PARALLELISM, false);
        requireAlignedCheckpoints(merged);
        return merged;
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
