package io.polyband.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.config.ConfigFile;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.junit.jupiter.api.Test;

class JobOptionsTest {
    private static Configuration options(String yaml, Map<String, String> cluster) {
        return JobOptions.of(ConfigFile.parse("queries: []\n" + yaml, List.of()), Configuration.fromMap(cluster));
    }

    @Test
    void anOptionUnderItsOldNameBeatsADefaultUnderItsNewOne() {
        Configuration options = options("", Map.of("state.backend", "hashmap", "restart-strategy", "none"));

        assertThat(options.get(StateBackendOptions.STATE_BACKEND)).isEqualTo("hashmap");
        assertThat(options.get(RestartStrategyOptions.RESTART_STRATEGY)).isEqualTo("none");
    }

    @Test
    void theFileBeatsTheClusterUnderEitherName() {
        Configuration options = options(
                "flink: {state.checkpoints.dir: 'file:/own'}", Map.of("execution.checkpointing.dir", "file:/all"));

        assertThat(options.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY)).isEqualTo("file:/own");
    }

    @Test
    void aWebhookMakesCheckpointsFrequent() {
        assertThat(options("alerts: {webhook: {url: 'http://127.0.0.1/'}}", Map.of())
                        .get(CheckpointingOptions.CHECKPOINTING_INTERVAL))
                .hasSeconds(1);
        assertThat(options("", Map.of()).get(CheckpointingOptions.CHECKPOINTING_INTERVAL))
                .hasSeconds(10);
    }
}
