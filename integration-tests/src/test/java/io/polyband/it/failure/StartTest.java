package io.polyband.it.failure;

import static io.polyband.it.MarketFeed.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.it.TopicAdmin;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a start or restore makes of the queries topic, and of earlier runs. */
@Tag("slow")
class StartTest {
    private static final String YAML = "queries: [{id: fixed, expression: x, bound: 1}]";
    private static final String LIVE = "{\"expression\":\"2*x\",\"bound\":1}";

    @TempDir
    Path folder;

    @Test
    void theRunRisesWithEveryRestoreAndEveryStartEvenIfTheLastOnesClockWasAhead() {
        Config config = SharedBroker.config(YAML);
        long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        try (JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", START, 2));
            for (int start = 1; start <= 3; start++) {
                if (start == 3) {
                    topics.sendRaw(Topic.STATS, "job", ("{\"ticks\":1,\"run\":" + tomorrow + "}").getBytes(UTF_8));
                    topics.flush();
                }
                int results = start;
                try (RunningJob job =
                        start < 3 ? RunningJob.startIn(folder, config, false) : RunningJob.start(config)) {
                    await().atMost(JobTopics.PATIENCE)
                            .pollInSameThread()
                            .until(() -> topics.results().size() == results);
                    job.flink().stopWithSavepoint();
                }
            }

            List<Long> runs = topics.json("results").stream()
                    .map(result -> result.path("run").asLong())
                    .toList();
            assertThat(runs).isSorted().doesNotHaveDuplicates().doesNotContain(0L);
            assertThat(runs.get(2)).isGreaterThan(tomorrow);
            Promise.assertAuditPasses(topics);
        }
    }

    @Test
    void aQueryWhoseTombstoneHasExpiredSinceTheSavepointIsRemoved() {
        Config config = SharedBroker.config(YAML);
        try (JobTopics topics = new JobTopics(config)) {
            topics.sendQuery("gone", LIVE);
            topics.sendQuery("stays", LIVE);
            runAndSave(config, topics, "stays");

            topics.sendQuery("gone", null);
            topics.flush();
            new TopicAdmin(config).expireQueries();
            topics.sendQuery("stays", LIVE);
            topics.send(new Tick("x", START + 1_000, 30));
            topics.flush();
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                topics.awaitResult("stays", result -> result.value() == 60);

                assertThat(topics.awaitResult("gone", result -> result.ts() > START)
                                .status())
                        .isEqualTo(Status.REMOVED);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            Promise.assertAuditPasses(topics);
        }
    }

    @Test
    void anotherJobsStateIsRefusedInClearWords() throws IOException {
        Config config = SharedBroker.config(YAML);
        String saved;
        try (JobTopics topics = new JobTopics(config)) {
            saved = runAndSave(config, topics, "fixed");
        }
        Path file = Files.writeString(folder.resolve("other.yaml"), YAML);
        List<String> command = List.of(
                "run",
                file.toString(),
                "--data-dir=" + folder.resolve("other"),
                "--set=name=other-" + config.name(),
                "--set=kafka.bootstrap-servers=" + SharedBroker.address(),
                "--set=flink.execution.state-recovery.path=" + saved);

        try (ChildJvm other = ChildJvm.polyband(folder, Map.of(), command.toArray())) {
            assertThat(other.awaitExit()).isNotZero();
            assertThat(other.output()).contains("belongs to the job named '" + config.name() + "'");
        }
    }

    @Test
    void ticksStayOnTheBrokerWhileTheQueriesTopicIsSlow() {
        int backlog = 100_000;
        Config config = SharedBroker.config(YAML, "flink.execution.checkpointing.interval=500ms");
        TopicAdmin admin = new TopicAdmin(config);
        try (JobTopics topics = new JobTopics(config)) {
            String padded = "{\"expression\":\"2*x\",\"bound\":1,\"note\":\"" + "n".repeat(900_000) + "\"}";
            IntStream.range(0, 30).forEach(version -> topics.sendQuery("live", padded));
            IntStream.range(0, backlog).forEach(step -> topics.sendAside(step % 4, new Tick("x", START + step, 2)));
            topics.flush();
            admin.throttleQueries(50_000.0);

            try (RunningJob job = RunningJob.start(config)) {
                long since = topics.awaitStats(stats -> true).sentAt();
                Stats waiting = topics.awaitStats(stats -> stats.sentAt() >= since + 5_000);
                assertThat(topics.results()).isEmpty();
                assertThat(waiting.totals().ticks()).isZero();

                admin.throttleQueries(null);
                topics.awaitStats(stats -> stats.resting() && stats.totals().ticks() == backlog);
                assertThat(Promise.resultsOf(topics, "live").get(0).ts()).isEqualTo(START);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    private String runAndSave(Config config, JobTopics topics, String query) {
        try (RunningJob job = RunningJob.startIn(folder, config, false)) {
            topics.send(new Tick("x", START, 2));
            topics.awaitResult(query, Result::hasValue);
            return job.flink().stopWithSavepoint();
        }
    }
}
