package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The data folders that the first release left, with their topics, state and rate limits. */
class UpgradeTest {
    private static final Path KEPT = Path.of("src/test/savepoints");

    @TempDir
    Path folder;

    @Test
    void aKilledJobsFolderOpensFromItsCheckpointAndItsUncommittedResultsAreNeverSeen() throws IOException {
        FolderFixture.unpack(KEPT.resolve("format-1-killed-exactly-once.zip"), folder);

        assertCarriesOn("exactly-once", "windows", UpgradeTest::assertTheViewCarriesOn, "flink.parallelism.default=3");
    }

    /** Named by its path, as on a cluster, a savepoint opens only if an operator claims each part of it. */
    @Test
    void aStoppedJobsSavepointOpensWithNoStateLeftOver() throws IOException {
        String restore = savepointOf("format-1-stopped-at-least-once.zip");

        assertCarriesOn(
                "at-least-once",
                "windows",
                UpgradeTest::assertTheViewCarriesOn,
                "flink.parallelism.default=1",
                restore);
    }

    @Test
    void aViewOfEventsJoinsWithTheFieldsThatItHad() throws IOException {
        String restore = savepointOf("format-1-stopped-events.zip");

        assertCarriesOn(
                "exactly-once", "events", UpgradeTest::assertTheEventsCarryOn, "flink.parallelism.default=3", restore);
    }

    /** Unpacks a folder, and returns the setting that names its savepoint. */
    private String savepointOf(String archive) throws IOException {
        FolderFixture.unpack(KEPT.resolve(archive), folder);
        Path savepoint = folder.resolve("savepoint");
        try (Stream<Path> saved = Files.list(folder.resolve("state").resolve(FolderFixture.NAME))) {
            Files.move(
                    saved.filter(path -> path.getFileName().toString().startsWith("savepoint"))
                            .findFirst()
                            .orElseThrow(),
                    savepoint);
        }
        return "flink.execution.state-recovery.path=" + savepoint.toUri();
    }

    private void assertCarriesOn(
            String delivery, String emit, BiConsumer<JobTopics, LoopbackServer> view, String... overrides) {
        try (LoopbackServer service = new LoopbackServer();
                EmbeddedKafka kafka = EmbeddedKafka.start(folder.resolve("kafka"), 0)) {
            service.answer(200, FolderFixture.ANSWER);
            Config config = ConfigFile.parse(FolderFixture.yaml(delivery, emit, service), List.of(overrides))
                    .withBootstrapServers(kafka.address());
            try (JobTopics topics = new JobTopics(config)) {
                Fixture.ticks(0, Fixture.SAVED_STEPS, (partition, tick) -> topics.recall(tick));
                Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);
                topics.flush();
                try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                    view.accept(topics, service);
                    assertTheQueriesCarryOn(topics);
                    assertThat(job.flink().checkHealth()).isEmpty();
                }
            }
        }
    }

    private static void assertTheQueriesCarryOn(JobTopics topics) {
        Promise.assertKept(topics);
        long liveFrom = Promise.resultsOf(topics, "live").get(0).ts();
        Promise.assertKept(
                topics,
                QueryJson.read("live", Fixture.LIVE_QUERY, Vocabulary.NONE),
                Promise.from(liveFrom, topics.ticks()));
        // Had it started afresh, it would have published the first result a second time.
        assertThat(Promise.resultsOf(topics, "product"))
                .filteredOn(result -> result.ts() == Fixture.START)
                .hasSize(1);
    }

    /** Of the second window's events, a to e and then a and b went out before the upgrade. */
    private static void assertTheEventsCarryOn(JobTopics topics, LoopbackServer service) {
        FolderFixture.closeWindow(topics, 2, List.of("c", "d", "f"));

        List<JsonNode> events = topics.json("enriched").stream()
                .filter(record -> record.path("kind").asText().equals("event"))
                .filter(record -> record.path("ts").asLong() == Fixture.START + 2 * FolderFixture.MINUTE - 1)
                .toList();
        assertThat(events)
                .map(event -> event.path("key").asText() + " " + event.get("fields"))
                .containsExactlyInAnyOrder("c {\"followers\":12088}", "d {\"followers\":12088}", "f null");
        assertThat(FolderFixture.enriched(topics, "end", 2)).singleElement().satisfies(end -> {
            assertThat(end.path("candidates").asInt()).isEqualTo(6);
            assertThat(end.path("reason").asText()).contains("not all of the window's events were counted");
            assertThat(end.path("estimatedAccuracy").asDouble()).isLessThanOrEqualTo(2.0 / 6);
        });
        assertThat(service.requests()).hasSizeBetween(1, 3);
    }

    private static void assertTheViewCarriesOn(JobTopics topics, LoopbackServer service) {
        List<JsonNode> known = FolderFixture.closeWindow(topics, 2, List.of("f", "g", "h", "i", "j")).stream()
                .filter(row ->
                        FolderFixture.KNOWN_USERS.contains(row.path("key").asText()))
                .toList();

        assertThat(known)
                .map(row -> row.get("fetchedAt"))
                .isEqualTo(FolderFixture.enriched(topics, "row", 1).stream()
                        .map(row -> row.get("fetchedAt"))
                        .toList());
        assertThat(known).map(row -> row.path("count").asInt()).containsExactly(2, 2, 1, 1, 1);
        assertThat(FolderFixture.enriched(topics, "end", 2))
                .singleElement()
                .satisfies(end -> assertThat(end.path("reason").asText()).contains("rate limit"));
        assertThat(service.requests()).hasSizeBetween(1, 3);
    }
}
