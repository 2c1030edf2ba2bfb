package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.record.DeadLetter;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveQueriesTest {
    private static final String YAML = "queries: [{id: fixed, expression: x, bound: 1}]";

    @Test
    void aQueryIsAddedChangedAndRemovedWithoutAnyFurtherTick(@TempDir Path folder) throws IOException {
        Config config = SharedBroker.config(YAML);
        Path file = Files.writeString(
                folder.resolve("job.yaml"),
                "name: %s\nkafka: {bootstrap-servers: '%s'}\n%s"
                        .formatted(config.name(), SharedBroker.address(), YAML));
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", 1_000, 2));
            topics.send(new Tick("BTC-USD", 1_000, 50));
            topics.awaitRest();

            topics.sendRaw(Topic.QUERIES, "broken", "{\"expression\":\"x +\",\"bound\":1}".getBytes(UTF_8));
            topics.sendRaw(Topic.QUERIES, "fixed", null);
            Command.run(
                    "query",
                    "add",
                    file,
                    "live",
                    "x*`BTC-USD`",
                    "--bound",
                    "1%",
                    "--revision",
                    "one",
                    "--above",
                    "high=90");
            assertThat(topics.awaitResult("live", Result::hasValue).alerts()).containsEntry("high", Alert.Verdict.YES);
            assertThat(Command.run("query", "list", file).out().lines())
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("live", "topic");

            Command.run("query", "add", file, "live", "x + `BTC-USD`", "--bound", "5", "--revision", "two");
            topics.awaitResult("live", result -> "two".equals(result.revision()));
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> !latestBand(topics).equals(Band.EXACT));
            assertThat(Command.run("query", "remove", file, "live").status()).isZero();
            topics.awaitResult("live", result -> result.status() == Result.Status.REMOVED);
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> latestBand(topics).equals(Band.EXACT));

            assertThat(topics.results())
                    .filteredOn(Result::hasValue)
                    .extracting(Result::query, Result::revision, Result::value)
                    .containsExactlyInAnyOrder(
                            tuple("fixed", null, 2.0), tuple("live", "one", 100.0), tuple("live", "two", 52.0));
            assertThat(topics.deadLetters())
                    .extracting(DeadLetter::reason)
                    .satisfiesExactly(
                            reason -> assertThat(reason).contains("column 4"),
                            reason -> assertThat(reason).contains("belongs to the configuration file"));
            assertThat(List.of(
                            Command.run("query", "remove", file, "live"),
                            Command.run("query", "remove", file, "fixed")))
                    .extracting(Command::status)
                    .containsOnly(2);
            assertThat(Command.run("query", "add", file, "slip", "BTC-USD", "--bound", "1")
                            .err())
                    .contains("write `BTC-USD`");
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aQueryThatNoCheckpointKnowsIsPublishedFromTheRestoredTimeThroughABacklog(@TempDir Path folder) {
        Config config = SharedBroker.config(YAML);
        try (JobTopics topics = new JobTopics(config)) {
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                topics.send(new Tick("x", 1_000, 2));
                topics.awaitRest();
                job.flink().stopWithSavepoint();
            }
            for (int step = 2; step < 100; step++) {
                topics.send(new Tick("x", 1_000L * step, 10 * step));
            }

            topics.sendRaw(Topic.QUERIES, "live", "{\"expression\":\"2*x\",\"bound\":1}".getBytes(UTF_8));
            topics.flush();

            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                Promise.assertKept(
                        topics, Query.of("live", "2*x", Bound.absolute(1)), Promise.from(1_001, topics.ticks()));
                assertThat(Promise.resultsOf(topics, "live").get(0).ts()).isEqualTo(1_001);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void whileItsReplacementIsRefusedAQuerysResultsSaySoAndAConstantIsAFormula() {
        Config config = SharedBroker.config(YAML);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", 1_000, 2));
            topics.sendQuery("live", "{\"expression\":\"2*x\",\"bound\":1}");
            topics.awaitResult("live", Result::hasValue);

            topics.sendQuery("live", "{\"expression\":\"2*x +\",\"bound\":1}");
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> !topics.deadLetters().isEmpty());
            topics.send(new Tick("x", 2_000, 30));
            topics.awaitResult("live", result -> result.value() == 60);
            topics.sendQuery("live", "{\"expression\":\"5000\",\"bound\":1}");
            topics.awaitResult("live", result -> result.value() == 5_000 && result.status() == Result.Status.OK);

            String reason = topics.deadLetters().get(0).reason();
            assertThat(topics.json("results"))
                    .filteredOn(result -> result.path("query").asText().equals("live"))
                    .extracting(
                            result -> result.path("value").asInt(),
                            result -> result.path("refused").textValue())
                    .containsExactly(tuple(4, null), tuple(4, reason), tuple(60, reason), tuple(5_000, null));
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void noQueryHasAResultTooLargeForItsTopic() {
        Config config = SharedBroker.config(YAML);
        // JSON writes each of these characters as six bytes.
        String filler = "\\u0001".repeat(990);
        String items = IntStream.range(0, 100)
                .mapToObj(number -> "`" + number + filler + "`")
                .collect(Collectors.joining("+"));
        String alerts = IntStream.range(0, 100)
                .mapToObj(number -> "{\"name\":\"a" + number + filler + "\",\"above\":1}")
                .collect(Collectors.joining(","));
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", 1_000, 2));
            topics.sendQuery("emoji", "{\"bound\":1,\"expression\":\"`" + "\uD83D\uDE00".repeat(100_000) + "`\"}");
            topics.sendQuery("long", "{\"bound\":1,\"expression\":\"" + items + "\",\"alerts\":[" + alerts + "]}");

            Result result = topics.awaitResult("long", any -> true);
            assertThat(result.alerts()).hasSize(100);
            assertThat(result.fault().items()).isNotEmpty();
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> topics.deadLetters().size() == 1);
            assertThat(job.flink().stopWithSavepoint()).isNotEmpty();
        }
    }

    private static Band latestBand(JobTopics topics) {
        return topics.records(Topic.BANDS).stream()
                .flatMap(record -> BandRecord.read(record.value()).stream())
                .filter(band -> band.item().equals("BTC-USD"))
                .map(BandRecord::band)
                .reduce(Band.EXACT, (earlier, later) -> later);
    }
}
