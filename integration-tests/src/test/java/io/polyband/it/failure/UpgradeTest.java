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

        assertCarriesOn("exactly-once", "flink.parallelism.default=3");
    }

    /** Named by its path, as on a cluster, a savepoint opens only if an operator claims each part of it. */
    @Test
    void aStoppedJobsSavepointOpensWithNoStateLeftOver() throws IOException {
        FolderFixture.unpack(KEPT.resolve("format-1-stopped-at-least-once.zip"), folder);
        Path savepoint = folder.resolve("savepoint");
        try (Stream<Path> saved = Files.list(folder.resolve("state").resolve(FolderFixture.NAME))) {
            Files.move(
                    saved.filter(path -> path.getFileName().toString().startsWith("savepoint"))
                            .findFirst()
                            .orElseThrow(),
                    savepoint);
        }

        assertCarriesOn(
                "at-least-once",
                "flink.parallelism.default=1",
                "flink.execution.state-recovery.path=" + savepoint.toUri());
    }

    private void assertCarriesOn(String delivery, String... overrides) {
        try (LoopbackServer service = new LoopbackServer();
                EmbeddedKafka kafka = EmbeddedKafka.start(folder.resolve("kafka"), 0)) {
            service.answer(200, FolderFixture.ANSWER);
            Config config = ConfigFile.parse(FolderFixture.yaml(delivery, service), List.of(overrides))
                    .withBootstrapServers(kafka.address());
            try (JobTopics topics = new JobTopics(config)) {
                Fixture.ticks(0, Fixture.SAVED_STEPS, (partition, tick) -> topics.recall(tick));
                Fixture.send(topics, Fixture.SAVED_STEPS, 2 * Fixture.SAVED_STEPS);
                topics.flush();
                try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                    assertTheViewCarriesOn(topics, service);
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
