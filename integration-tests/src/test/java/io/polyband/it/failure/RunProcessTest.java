package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.SaslBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code polyband run} as a process of its own. */
@Tag("slow")
class RunProcessTest {
    private static final String RUNNING = "is running, with Kafka at";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private final int kafkaPort = ChildJvm.freePort();

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void killedWithItsBrokerAndStartedAgainOnItsFolderItCarriesOn(String delivery) throws IOException {
        Path file = write("kafka: {delivery: " + delivery + "}\nflink: {execution.checkpointing.interval: 2s}\n");
        Config config = ConfigFile.read(file, List.of()).withBootstrapServers("127.0.0.1:" + kafkaPort);
        try (ChildJvm first = run(file, Map.of())) {
            first.awaitOutput(RUNNING);
            try (JobTopics topics = new JobTopics(config);
                    MarketFeed feed = new MarketFeed(topics)) {
                topics.awaitProgress();
                topics.awaitCheckpoint();
                topics.awaitProgress();

                first.kill();

                try (ChildJvm second = run(file, Map.of())) {
                    second.awaitOutput(RUNNING);
                    topics.awaitProgress();
                    feed.pause();
                    Promise.assertKept(topics);
                    // Had it started afresh, it would have published the first result a second time.
                    assertThat(Promise.resultsOf(topics, "apple"))
                            .filteredOn(result -> result.ts() == MarketFeed.START)
                            .hasSize(1);
                    assertThat(second.output()).doesNotContain("KafkaCommitter");
                }
            }
        }
    }

    @Test
    void onABrokerThatDemandsSaslThePasswordComesFromTheEnvironmentAndReachesNoLog() throws IOException {
        try (SaslBroker broker = new SaslBroker(folder.resolve("kafka"))) {
            Path file = write(broker.section());

            for (String wrong : List.of("not-the-password", "breaks\" the-login-text")) {
                try (ChildJvm refused = run(file, SaslBroker.environment(wrong))) {
                    assertThat(refused.awaitExit()).isNotZero();
                    assertThat(refused.output())
                            .containsAnyOf("Authentication failed", "check the sasl")
                            .doesNotContain("not-the-password", "the-login-text", "\tat ");
                }
            }

            Map<String, String> environment = new HashMap<>(SaslBroker.environment(broker.password()));
            environment.put("POLYBAND_LOG", "debug");
            try (ChildJvm run = run(file, environment);
                    JobTopics topics = new JobTopics(broker.read(file))) {
                run.awaitOutput(RUNNING);
                try (MarketFeed feed = new MarketFeed(topics)) {
                    topics.awaitProgress();
                    feed.pause();
                    Promise.assertKept(topics);
                }
                assertThat(run.terminate()).isZero();
                assertThat(run.output().lines().filter(line -> line.contains(broker.password())))
                        .isEmpty();
            }
        }
    }

    private Path write(String sections) throws IOException {
        return Files.writeString(folder.resolve("job.yaml"), sections + MarketFeed.CONFIG);
    }

    private ChildJvm run(Path file, Map<String, String> environment) {
        return ChildJvm.polyband(
                folder, environment, "run", file, "--data-dir=" + folder.resolve("data"), "--kafka-port=" + kafkaPort);
    }
}
