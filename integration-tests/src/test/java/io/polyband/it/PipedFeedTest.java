package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code polyband feed} as a process whose standard input stays open. */
class PipedFeedTest {
    private static final String YAML = "queries: [{id: x, expression: x, bound: 1}]";

    @TempDir
    Path folder;

    private final Config config = SharedBroker.config(YAML);

    @Test
    void whileItsInputIsSilentAFilteringFeedKeepsItsItemsFreshAndStillTakesAnOldTick() throws IOException {
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config);
                ChildJvm feed = feed("--filter", "--heartbeat", "1s")) {
            long start = System.currentTimeMillis();
            feed.type("ts,item,value\n" + start + ",x,5\n");
            topics.awaitResult("x", result -> result.status() == Result.Status.OK);
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> topics.records(Topic.TICKS).size() > 6);
            assertThat(topics.results())
                    .extracting(Result::status)
                    .contains(Result.Status.OK)
                    .doesNotContain(Result.Status.STALE);

            feed.type((start + 1) + ",x,50\n");

            assertThat(topics.awaitResult("x", result -> result.value() == 50).ts())
                    .isEqualTo(start + 1);
            assertThat(feed.interrupt()).isZero();
            topics.awaitResult("x", result -> result.status() == Result.Status.STALE);
            assertThat(topics.records(Topic.LATE)).isEmpty();
            Promise.assertAuditPasses(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--filter", "--speed=1x"})
    void ctrlCDropsNoTickThatWasInThePipe(String option) throws IOException {
        try (JobTopics topics = new JobTopics(config);
                ChildJvm feed = feed(option)) {
            feed.type("ts,item,value\n2025-01-01T00:00:00Z,x,0\n");
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> !topics.records(Topic.TICKS).isEmpty());
            feed.type(IntStream.rangeClosed(1, 1_000)
                    .mapToObj(step -> Instant.parse("2025-01-01T00:00:00Z").plusSeconds(step) + ",x," + step + "\n")
                    .collect(Collectors.joining()));

            assertThat(feed.interrupt()).isZero();

            assertThat(feed.output()).contains("for 1,001 ticks");
            assertThat(topics.json("ticks").stream()
                            .map(tick -> tick.path("value").asInt())
                            .distinct())
                    .hasSize(1_001);
        }
    }

    private ChildJvm feed(String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("job.yaml"), YAML);
        List<String> command = new ArrayList<>(List.of("feed", file.toString(), "-"));
        command.addAll(List.of(
                "--set", "name=" + config.name(), "--set", "kafka.bootstrap-servers=" + SharedBroker.address()));
        command.addAll(List.of(options));
        return ChildJvm.polyband(folder, Map.of(), command.toArray());
    }
}
