package io.polyband.it.failure;

import static io.polyband.it.MarketFeed.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.Promise;
import io.polyband.it.RestApi;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.it.TopicAdmin;
import io.polyband.provision.Topics;
import io.polyband.topic.Topic;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ticks that the job never read, or read too late. */
@Tag("slow")
class LostTicksTest {
    private static final String QUERIES = """
            queries:
              - {id: again, expression: x, bound: 0.5}
              - {id: silent, expression: y, bound: 0.5}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {4, 1})
    void aTopicMadeAnewIsReadFromItsStartAndQueriesAreStaleUntilTheirItemsTick(int partitions) {
        RestApi rest = new RestApi("127.0.0.1", ChildJvm.freePort());
        Config config = SharedBroker.config(
                QUERIES, "flink.rest.bind-port=" + rest.port(), "flink.metrics.fetcher.update-interval=200ms");
        runAndSave(config);
        new TopicAdmin(config).remake(Topic.TICKS, partitions);

        try (JobTopics topics = new JobTopics(config)) {
            IntStream.range(0, 50).forEach(step -> topics.sendTo(0, new Tick("x", START + 1_000 + step, 100 + step)));
            topics.flush();
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                topics.awaitResult("again", result -> result.value() == 149);

                assertThat(Promise.resultsOf(topics, "again"))
                        .extracting(Result::ts, Result::status)
                        .startsWith(
                                tuple(START, Status.OK),
                                tuple(START + 1, Status.STALE),
                                tuple(START + 1_000, Status.OK))
                        .hasSize(52);
                assertStaleForLoss(topics);
                await().atMost(JobTopics.PATIENCE)
                        .untilAsserted(() -> assertThat(rest.metrics(rest.idOf(config.name())))
                                .containsEntry("offsetResets", 4.0));
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            Promise.assertAuditPasses(topics);
        }
    }

    @Test
    void ticksLostToRetentionLeaveAQueryStaleThroughAFurtherRestoreUntilItsItemTicks()
            throws ExecutionException, InterruptedException {
        Config config = SharedBroker.config(QUERIES);
        runAndSave(config);
        try (JobTopics topics = new JobTopics(config)) {
            topics.sendTo(0, new Tick("y", START + 500, 999));
            topics.deleteTicks();
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                assertStaleForLoss(topics);
                job.flink().stopWithSavepoint();
            }

            topics.sendTo(0, new Tick("x", START + 1_000, 5));
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                topics.awaitResult("again", result -> result.status() == Status.OK && result.value() == 5);
                topics.awaitStats(stats -> stats.resting() && stats.time() == START + 1_000);
                assertThat(Promise.resultsOf(topics, "silent"))
                        .map(Result::status)
                        .containsExactly(Status.OK, Status.STALE, Status.STALE);

                topics.sendTo(0, new Tick("y", START + 2_000, 7));
                topics.awaitResult("silent", result -> result.status() == Status.OK && result.value() == 7);
                // The audit is sure of a tick only once the lateness has passed since the gap.
                topics.sendTo(0, new Tick("x", START + 3_000, 6));
                topics.awaitStats(stats -> stats.time() == START + 3_000);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            Promise.assertAuditPasses(topics);
        }
    }

    @Test
    void ticksLostFromAPartitionThatWasAddedWhileTheJobWasDownAreNoticed() {
        Config config = SharedBroker.config(QUERIES);
        runAndSave(config);
        TopicAdmin admin = new TopicAdmin(config);
        admin.growTicks(5);
        try (JobTopics topics = new JobTopics(config)) {
            topics.sendAside(4, new Tick("y", START + 500, 999));
            topics.flush();
            admin.expireTicks(4);

            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                assertStaleForLoss(topics);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void aLateTickIsWrittenToItsTopicAndOneTooFarBehindIsADeadLetterThatMakesItsItemStale() {
        Config config = SharedBroker.config(QUERIES, "ticks.max-behind=1h");
        byte[] fromNineteenSeventy =
                "{\"item\":\"x\", \"ts\":12000, \"value\":999, \"note\":\"reset\"}".getBytes(UTF_8);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", START, 44));
            topics.awaitRest();

            topics.sendAside(0, new Tick("x", START - 60_000, 50));
            topics.sendRaw(Topic.TICKS, "x", fromNineteenSeventy);
            Result stale = topics.awaitResult("again", result -> result.status() == Status.STALE);
            assertThat(stale.value()).isEqualTo(44);
            assertThat(stale.fault().reason()).contains("ticks.max-behind");
            await().atMost(JobTopics.PATIENCE).pollInSameThread().untilAsserted(() -> {
                assertThat(topics.json("late"))
                        .map(JsonNode::toString)
                        .containsExactly("{\"item\":\"x\",\"ts\":%d,\"value\":50.0,\"clock\":%d}"
                                .formatted(START - 60_000, START));
                assertThat(topics.deadLetters()).singleElement().satisfies(letter -> {
                    assertThat(letter.reason()).contains("ticks.max-behind", "1970");
                    assertThat(letter.topic()).isEqualTo(Topic.TICKS.of(config.name()));
                    assertThat(Base64.getDecoder().decode(letter.bytes())).isEqualTo(fromNineteenSeventy);
                });
            });

            topics.send(new Tick("x", START + 1_000, 44));
            topics.awaitResult("again", result -> result.status() == Status.OK);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aJobStartsWithAWarningWhereNoNewTopicCanBeCreated() {
        Config before = SharedBroker.config(QUERIES);
        Topics.ensure(
                before.kafka(),
                before.name(),
                Topic.TICKS,
                Topic.QUERIES,
                Topic.BANDS,
                Topic.RESULTS,
                Topic.ENRICHED,
                Topic.DEAD_LETTERS,
                Topic.STATS);
        // One broker refuses every new topic with two replicas.
        Config config = SharedBroker.config(QUERIES, "name=" + before.name(), "kafka.replication-factor=2");
        assertThat(Topics.ensure(config))
                .flatMap(Topics.Outcome::warnings)
                .satisfiesExactly(
                        late -> assertThat(late).contains(config.name() + ".late cannot be created"),
                        summaries -> assertThat(summaries).contains(config.name() + ".summaries cannot be created"),
                        alerts -> assertThat(alerts).contains(config.name() + ".alerts cannot be created"),
                        items -> assertThat(items).contains(config.name() + ".item-states cannot be created"));

        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", START, 1));
            topics.awaitRest();
            topics.sendAside(0, new Tick("y", START - 1, 2));

            assertThat(topics.awaitResult("silent", Result::hasValue).late()).isTrue();
            assertThat(job.flink().stopWithSavepoint()).isNotEmpty();
        }
    }

    @Test
    void aQueriedItemsFirstTickCountsAfterARestoreAlthoughLaterTicksOfUnreadItemsWereDropped() {
        Config config = SharedBroker.config(QUERIES, "ticks.max-items=1", "ticks.lateness=1h", "ticks.idle-after=1h");
        try (JobTopics topics = new JobTopics(config)) {
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                IntStream.range(0, 3_000).forEach(item -> topics.send(new Tick("unread" + item, START + 100, 0)));
                topics.awaitStats(stats ->
                        stats.totals().ticks() == 3_000 && stats.totals().droppedTicks() > 1_000);
                job.flink().stopWithSavepoint();
            }
            topics.send(new Tick("x", START, 5));
            Config prompt =
                    SharedBroker.config(QUERIES, "name=" + config.name(), "ticks.max-items=1", "ticks.lateness=1h");
            try (RunningJob job = RunningJob.startIn(folder, prompt, false)) {
                topics.awaitRest();
                assertThat(topics.awaitResult("again", result -> true))
                        .extracting(Result::status, Result::value)
                        .containsExactly(Status.OK, 5.0);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    private void runAndSave(Config config) {
        try (RunningJob job = RunningJob.startIn(folder, config, false);
                JobTopics topics = new JobTopics(config)) {
            topics.sendTo(0, new Tick("x", START, 1));
            topics.sendTo(0, new Tick("y", START, 2));
            topics.awaitRest();
            job.flink().stopWithSavepoint();
        }
    }

    private static void assertStaleForLoss(JobTopics topics) {
        Result stale = topics.awaitResult("silent", result -> result.status() == Status.STALE);
        assertThat(stale.fault().reason()).contains("ticks were lost");
        assertThat(stale.fault().items()).containsExactly("y");
    }
}
