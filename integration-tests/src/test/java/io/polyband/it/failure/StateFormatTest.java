package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFormatTest {
    private static final Path KEPT = Path.of("src/test/savepoints");

    @ParameterizedTest
    @CsvSource({
        "format-1, fixture",
        "format-2, format-2",
        "format-3, format-3",
        "format-4, format-4",
        "format-5, format-5"
    })
    void aKeptSavepointStillOpensWithItsValuesWaitingTicksAndLiveQueries(
            String format, String name, @TempDir Path savepoint)
            throws ExecutionException, InterruptedException, IOException {
        Config config = Fixture.config(
                name,
                "  - {id: added, expression: unread*x, bound: 5}\n",
                "flink.execution.state-recovery.path=" + savepoint.toUri());
        try (JobTopics topics = new JobTopics(config)) {
            Fixture.unpack(KEPT.resolve(format), savepoint, config);
            // The topics reach the saved offsets, but hold nothing from which the state could be rebuilt.
            topics.sendRaw(Topic.QUERIES, "placeholder", null);
            Fixture.send(topics, 0, Fixture.SAVED_STEPS);
            topics.deleteTicks();
            Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);

            try (RunningJob job = RunningJob.start(config)) {
                Promise.assertAllOnTime(topics);
                long restoredAt = Fixture.START + 100L * (Fixture.SAVED_STEPS - 1) - 1_000;
                List<Tick> ticks = Promise.from(restoredAt, topics.ticks());
                config.queries().forEach(query -> Promise.assertKept(topics, query, ticks));
                Promise.assertKept(topics, QueryJson.read("live", Fixture.LIVE_QUERY, Vocabulary.NONE), ticks);
                assertThat(Promise.resultsOf(topics, "live").get(0)).satisfies(first -> {
                    assertThat(first.ts()).isEqualTo(restoredAt);
                    assertThat(first.revision()).isEqualTo("r1");
                    assertThat(first.alerts()).containsOnlyKeys("high");
                });
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void keptFamiliesRowsAndOpenPeriodsStillOpen(@TempDir Path folder)
            throws ExecutionException, InterruptedException, IOException {
        Path holdings = Files.writeString(folder.resolve("holdings.csv"), "account,item,quantity\nA,once,3\n");
        Path savepoint = folder.resolve("savepoint");
        try (EmbeddedKafka own = EmbeddedKafka.start(folder.resolve("kafka"), 0);
                JobTopics topics = new JobTopics(Fixture.config(
                                "format-4",
                                Fixture.FAMILIES.formatted(holdings),
                                "flink.execution.state-recovery.path=" + savepoint.toUri())
                        .withBootstrapServers(own.address()))) {
            Fixture.unpack(KEPT.resolve("format-4"), savepoint, topics.config());
            topics.sendRaw(Topic.QUERIES, "placeholder", null);
            Fixture.send(topics, 0, Fixture.SAVED_STEPS);
            topics.deleteTicks();
            Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);

            try (RunningJob job = RunningJob.start(topics.config())) {
                assertThat(topics.awaitResult("held.A", Result::hasValue).value())
                        .isEqualTo(21);
                topics.awaitResult("held.B", result -> result.status() == Result.Status.REMOVED);
                await().atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .untilAsserted(() -> assertThat(topics.json("summaries"))
                                .anySatisfy(summary -> {
                                    assertThat(summary.path("query").asText()).isEqualTo("twice.x");
                                    assertThat(summary.path("coverage").asDouble())
                                            .isEqualTo(1);
                                    assertThat(summary.at("/first/value").asDouble())
                                            .isEqualTo(200);
                                }));
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void keptVerdictsTheirWaitsAndTheWebhooksPositionStillOpen(@TempDir Path folder)
            throws ExecutionException, InterruptedException, IOException {
        Path savepoint = folder.resolve("savepoint");
        try (EmbeddedKafka own = EmbeddedKafka.start(folder.resolve("kafka"), 0);
                LoopbackServer hook = new LoopbackServer();
                JobTopics topics = new JobTopics(Fixture.config(
                                "format-5",
                                Fixture.ALERTS + Fixture.WEBHOOK.formatted(hook.url()),
                                "flink.execution.state-recovery.path=" + savepoint.toUri())
                        .withBootstrapServers(own.address()))) {
            hook.answer(204, "");
            Fixture.unpack(KEPT.resolve("format-5"), savepoint, topics.config());
            topics.sendRaw(Topic.QUERIES, "placeholder", null);
            topics.sendRow(
                    "format-5.alerts",
                    "level",
                    "{'id':'unposted','query':'level','alert':'up','verdict':'yes','ts':1}");
            Fixture.send(topics, 0, Fixture.SAVED_STEPS);
            topics.deleteTicks();
            Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);

            try (RunningJob job = RunningJob.start(topics.config())) {
                await().atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .untilAsserted(() -> assertThat(topics.json("alerts"))
                                .filteredOn(
                                        change -> change.path("query").asText().equals("level"))
                                .extracting(change -> change.path("alert").asText() + " " + change.path("ts"))
                                .containsExactly("up 1", "held " + (Fixture.START + 1_900)));
                await().atMost(JobTopics.PATIENCE)
                        .until(() -> hook.requests().stream()
                                .anyMatch(post -> post.headers()
                                        .getFirst("Idempotency-Key")
                                        .contains("unposted")));
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    /** The topics have other ids than the kept placeholders. */
    @Test
    void inheritedValuesAreStaleIfTheTicksTopicWasMadeAnewBeforeTheUpgrade(@TempDir Path folder) {
        Config config = Fixture.config(
                "format-2",
                "",
                "flink.execution.state-recovery.path="
                        + KEPT.resolve("format-2").toAbsolutePath().toUri());
        try (EmbeddedKafka other = EmbeddedKafka.start(folder, 0);
                JobTopics topics = new JobTopics(config.withBootstrapServers(other.address()));
                RunningJob job = RunningJob.start(topics.config())) {
            assertThat(topics.awaitResult("product", result -> true).status()).isEqualTo(Result.Status.STALE);
            assertThat(topics.results()).noneMatch(result -> result.status() == Result.Status.OK);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }
}
