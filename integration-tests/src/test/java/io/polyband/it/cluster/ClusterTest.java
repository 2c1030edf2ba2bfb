package io.polyband.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.feed.BandRecord;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.SaslBroker;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The job jar, submitted with {@code flink run} to separate processes, on a broker that demands SASL. */
@Tag("slow")
class ClusterTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path folder;

    private static SaslBroker broker;
    private static FlinkCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        JobJar.assumeBuilt();
        broker = new SaslBroker(folder.resolve("kafka"));
        cluster = new FlinkCluster(folder.resolve("flink"));
    }

    @AfterEach
    void endTheJobsAndSearchTheLogsForThePassword() throws IOException, InterruptedException {
        cluster.rest().cancelAll();
        cluster.assertNoProcessLogged(broker.password());
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
        if (broker != null) {
            broker.close();
        }
    }

    @Test
    void aKilledTaskManagerLosesNothingUnderEitherDeliveryAndTheMetricsTellWhatHappened() throws IOException {
        Path plainFile = write("plain", "flink: {execution.checkpointing.interval: 3s}\n" + MarketFeed.CONFIG, "");
        Path onceFile = write("once", MarketFeed.CONFIG, "  delivery: exactly-once\n");
        try (ChildJvm first = cluster.startTaskManager();
                JobTopics plain = new JobTopics(broker.read(plainFile));
                JobTopics once = new JobTopics(broker.read(onceFile))) {
            List<JobTopics> jobs = List.of(plain, once);
            List.of(submit(plainFile), submit(onceFile)).forEach(ClusterTest::assertSucceeds);
            try (MarketFeed feed = new MarketFeed(plain, once)) {
                jobs.forEach(JobTopics::awaitProgress);
                jobs.forEach(JobTopics::awaitCheckpoint);
                plain.awaitProgress();

                first.kill();

                try (ChildJvm second = cluster.startTaskManager()) {
                    jobs.forEach(JobTopics::awaitProgress);
                    feed.pause();
                    jobs.forEach(Promise::assertKept);
                    assertMetricsAgree(plain);
                    for (String name : List.of("plain", "once")) {
                        assertThat(cluster.rest().restores(cluster.rest().idOf(name)))
                                .isPositive();
                    }
                    assertThat(second.output()).contains("sasl.jaas.config = [hidden]");
                }
            }
        }
    }

    @Test
    void jOptimizerIsRefusedInClearWordsUntilItsJarsAreInLibAndThenChoosesTheBands() throws IOException {
        Path file = write("paper", """
                ticks: {lateness: 1s}
                bands: {policy: dual-dab, solver: joptimizer}
                queries: [{id: europe, expression: "(40*SAP + 15*ASML)*EURUSD", bound: 0.25%}]
                """, "");
        ChildJvm refused = submit(file);
        assertThat(refused.awaitExit()).isNotZero();
        assertThat(refused.output()).contains("bands.solver is joptimizer, but", "Flink's lib folder");

        cluster.addToLib(JobJar.JOPTIMIZER);

        try (ChildJvm taskManager = cluster.startTaskManager();
                JobTopics topics = new JobTopics(broker.read(file))) {
            assertSucceeds(submit(file));
            try (MarketFeed feed = new MarketFeed(topics)) {
                topics.awaitStats(stats -> stats.recomputations() > 0 && stats.bandUpdates() >= 3);
                topics.awaitProgress();
                feed.pause();
                Promise.assertKept(topics);
            }
            assertThat(topics.records(Topic.BANDS))
                    .anyMatch(record ->
                            BandRecord.read(record.value()).orElseThrow().band().width() > 0);
            assertThat(taskManager.output()).doesNotContain("The solver failed", "NoClassDefFoundError");
        }
    }

    private static void assertMetricsAgree(JobTopics topics) throws IOException {
        topics.sendRaw(Topic.TICKS, "AAPL", "not a tick".getBytes(UTF_8));
        Stats stats = topics.awaitRest();
        String job = cluster.rest().idOf(topics.config().name());
        await().atMost(JobTopics.PATIENCE).ignoreExceptions().untilAsserted(() -> {
            Map<String, Double> metrics = cluster.rest().metrics(job);
            assertThat(metrics)
                    .containsEntry("ticks", (double) stats.totals().ticks())
                    .containsEntry("deadLetters", 1.0)
                    .containsEntry("status.ok.queries", (double)
                            topics.config().queries().size())
                    .containsKeys("notices", "loopDelayMs", "waitingTicks");
            assertThat(List.of("refreshes", "bandUpdates", "solveTimeMs", "clockLagMs"))
                    .allSatisfy(name -> assertThat(metrics.get(name)).as(name).isPositive());
            assertThat(List.of(
                            "lateTicks",
                            "droppedTicks",
                            "solverFailures",
                            "offsetResets",
                            "pausedPartitions",
                            "status.degraded.queries",
                            "status.stale.queries",
                            "status.unknown.queries"))
                    .allSatisfy(name -> assertThat(metrics.get(name)).as(name).isZero());
        });
    }

    private static Path write(String name, String body, String moreUnderKafka) throws IOException {
        return Files.writeString(
                folder.resolve(name + ".yaml"), "name: " + name + "\n" + body + broker.section() + moreUnderKafka);
    }

    /** Only this process is given the password. */
    private static ChildJvm submit(Path config) {
        return cluster.flink(
                SaslBroker.environment(broker.password()), "run", "-d", JobJar.PATH.toString(), config.toString());
    }

    private static void assertSucceeds(ChildJvm command) {
        assertThat(command.awaitExit()).withFailMessage(command::output).isZero();
    }
}
