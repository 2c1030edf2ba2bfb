package io.polyband.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.feed.BandRecord;
import io.polyband.it.Browser;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RestApi;
import io.polyband.it.SaslBroker;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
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
    private static Distribution distribution;
    private static Distribution.Node cluster;
    private static RestApi rest;
    private static LoopbackServer tokens;

    @BeforeAll
    static void start() throws IOException {
        JobJar.assumeBuilt();
        broker = new SaslBroker(folder.resolve("kafka"));
        tokens = new LoopbackServer();
        distribution = new Distribution(folder.resolve("flink"));
        rest = new RestApi("127.0.0.1", ChildJvm.freePort());
        cluster = distribution.node(
                "conf",
                List.of(),
                """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.bind-host: 127.0.0.1
        jobmanager.rpc.port: %d
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        heartbeat.interval: 500ms
        heartbeat.timeout: 3min
        execution.checkpointing.dir: %s
        """.formatted(
                                ChildJvm.freePort(),
                                rest.port(),
                                folder.resolve("checkpoints").toUri()),
                "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + tokens.url());
        cluster.startJobManager();
    }

    @AfterEach
    void endTheJobsAndSearchTheLogsForThePassword() throws IOException, InterruptedException {
        rest.cancelAll();
        distribution.assertNoProcessLogged(broker.password());
    }

    @AfterAll
    static void stop() {
        if (distribution != null) {
            distribution.close();
            tokens.close();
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
                        assertThat(rest.restores(rest.idOf(name))).isPositive();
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

        distribution.addToLib(JobJar.JOPTIMIZER);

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

    @Test
    void aLoginHandlerInItsOwnJarFetchesTokensAndTheDashboardShowsTheJob() throws IOException {
        tokens.answer(200, "{\"access_token\":\"" + SaslBroker.TOKEN + "\"}");
        Path handler = folder.resolve("handler.jar");
        String entry = OwnLogin.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(handler));
                InputStream compiled = OwnLogin.class.getResourceAsStream("/" + entry)) {
            jar.putNextEntry(new JarEntry(entry));
            compiled.transferTo(jar);
        }
        Config config = broker.read(write("oauth", MarketFeed.CONFIG, ""));
        Path file = Files.writeString(
                folder.resolve("tokens.yaml"),
                MarketFeed.CONFIG
                        + """
            name: oauth
            kafka:
              bootstrap-servers: %s
              properties:
                security.protocol: SASL_PLAINTEXT
                sasl.mechanism: OAUTHBEARER
                sasl.login.callback.handler.class: %s
                sasl.oauthbearer.token.endpoint.url: %s
                sasl.oauthbearer.client.credentials.client.id: polyband
                sasl.oauthbearer.client.credentials.client.secret: ${KAFKA_PASSWORD}
                sasl.jaas.config: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
            """.formatted(config.kafka().bootstrapServers(), OwnLogin.class.getName(), tokens.url()));
        try (Browser browser = new Browser();
                ChildJvm taskManager = cluster.startTaskManager();
                JobTopics topics = new JobTopics(config);
                Dashboard dashboard = Dashboard.start(config, 0)) {
            assertSucceeds(cluster.flink(
                    SaslBroker.environment(broker.password()),
                    "run",
                    "-d",
                    "-C",
                    handler.toUri().toString(),
                    JobJar.PATH.toString(),
                    file.toString()));
            try (MarketFeed feed = new MarketFeed(topics)) {
                browser.open(dashboard.address());
                browser.awaitText("#ok", "4 of 4");
                browser.awaitText("#parts", "AAPL");
                topics.awaitProgress();
                feed.pause();
                Promise.assertKept(topics);
            }

            assertThat(browser.complaints()).isEmpty();
            assertThat(taskManager.output()).contains("Successfully logged in").doesNotContain(SaslBroker.TOKEN);
            assertThat(rest.restores(rest.idOf("oauth"))).isZero();
        }
    }

    private static void assertMetricsAgree(JobTopics topics) throws IOException {
        topics.sendRaw(Topic.TICKS, "AAPL", "not a tick".getBytes(UTF_8));
        Stats stats = topics.awaitRest();
        String job = rest.idOf(topics.config().name());
        await().atMost(JobTopics.PATIENCE).ignoreExceptions().untilAsserted(() -> {
            Map<String, Double> metrics = rest.metrics(job);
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
