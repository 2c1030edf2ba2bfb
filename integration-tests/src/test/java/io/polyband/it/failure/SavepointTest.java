package io.polyband.it.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.clock.TickClock;
import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RestApi;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.job.JobOptions;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.query.Query;
import io.polyband.record.Message;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SavepointTest {
    private static final String LEAVES = "  - {id: leaves, expression: MSFT*GBPUSD, bound: 0.05%}\n";

    /** No query has read SHEL or the fixing before, and the fixing ticks only once. */
    private static final String JOINS = "  - {id: joins, expression: SHEL*fixing, bound: 0.05%}\n";

    private static final byte[] LIVE =
            "{\"id\":\"live\",\"expression\":\"ASML/USDJPY\",\"bound\":\"0.05%\"}".getBytes(UTF_8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void aSavepointIsRestoredAtAnyParallelismAndWithOtherQueriesInTheFile(String delivery) {
        Config before = config(delivery, LEAVES, 2);
        Config after = config(delivery, JOINS, 3);
        try (JobTopics topics = new JobTopics(before);
                MarketFeed feed = new MarketFeed(topics)) {
            feed.add("fixing", 1.5);
            topics.sendRaw(Topic.QUERIES, "live", LIVE);

            runAndSave(before, topics);
            runAndSave(config(delivery, LEAVES, 1), topics);
            runAndSave(after, topics);
            try (RunningJob job = RunningJob.startIn(folder, config(delivery, JOINS, 2), false)) {
                topics.awaitProgress();
                feed.pause();

                Promise.assertAllOnTime(topics);
                before.queries().stream()
                        .filter(after.queries()::contains)
                        .forEach(query -> Promise.assertKept(topics, query, topics.ticks()));
                long changedAt = topics.awaitResult("leaves", result -> result.status() == Status.REMOVED)
                        .ts();
                Promise.assertKept(topics, last(before.queries()), Promise.before(changedAt, topics.ticks()));
                Promise.assertKept(topics, last(after.queries()), Promise.from(changedAt, topics.ticks()));
                long liveFrom = Promise.resultsOf(topics, "live").get(0).ts();
                Promise.assertKept(
                        topics, QueryJson.read("live", LIVE, Vocabulary.NONE), Promise.from(liveFrom, topics.ticks()));

                assertThat(Promise.resultsOf(topics, "leaves"))
                        .map(Result::status)
                        .containsOnlyOnce(Status.REMOVED);
                Promise.assertAuditPasses(topics);
                assertThat(Promise.resultsOf(topics, "joins").get(0).ts()).isEqualTo(changedAt);
                assertThat(Promise.resultsOf(topics, "apple")).map(Result::ts).isSorted();
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void bandsOutliveARestoreAlsoInAJobWithMoreThan128Lanes() {
        Config config = SharedBroker.config(MarketFeed.CONFIG, "flink.pipeline.max-parallelism=512");
        Config rescaled = SharedBroker.config(
                MarketFeed.CONFIG,
                "name=" + config.name(),
                "flink.pipeline.max-parallelism=512",
                "flink.parallelism.default=3");
        try (JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            try (RunningJob job = RunningJob.startIn(folder, config, true)) {
                await().atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .until(() -> messages(topics).stream().anyMatch(message -> message.band() > 0));
                topics.awaitProgress();
                job.flink().stopWithSavepoint();
            }
            int before = messages(topics).size();

            try (RunningJob job = RunningJob.startIn(folder, rescaled, true)) {
                topics.awaitProgress();
                feed.pause();

                Promise.assertKept(topics);
                // No solver has heard of an item before its first statement, so a band in that one was saved.
                assertThat(messages(topics).stream()
                                .skip(before)
                                .collect(Collectors.toMap(Message::item, Message::band, (first, later) -> first))
                                .values())
                        .anyMatch(band -> band > 0);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void theFilterTakesAsManySubtasksAsItHasLanes() {
        Config config = SharedBroker.config(
                MarketFeed.CONFIG, "flink.pipeline.max-parallelism=512", "flink.parallelism.default=300");
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(JobOptions.of(config, new Configuration()));

        Topology.build(env, config, false);

        assertThat(env.getStreamGraph().getJobGraph().getVertices())
                .filteredOn(vertex -> vertex.getName().matches("(planner|filter|coordinator|merge)\\b.*"))
                .map(JobVertex::getParallelism)
                .containsExactly(300, 300, 300, 300);
    }

    @Test
    void resultsThatWereSavedButNotYetCommittedAreCommittedByTheRestore() throws IOException, InterruptedException {
        RestApi rest = new RestApi("127.0.0.1", ChildJvm.freePort());
        Config config = SharedBroker.config(
                MarketFeed.CONFIG,
                "kafka.delivery=exactly-once",
                "flink.rest.bind-port=" + rest.port(),
                "flink.execution.checkpointing.interval=1h",
                "flink.execution.checkpointing.min-pause=1h");
        try (JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                awaitStatements(topics);
                rest.savepoint(rest.idOf(config.name()), folder.resolve("state").resolve(config.name()));
                awaitStatements(topics);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            assertThat(topics.results()).isEmpty();

            Config committing =
                    SharedBroker.config(MarketFeed.CONFIG, "name=" + config.name(), "kafka.delivery=exactly-once");
            try (RunningJob job = RunningJob.startIn(folder, committing, false)) {
                topics.awaitResult("apple", Result::hasValue);
                feed.pause();
                Promise.assertKept(topics);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void ticksThatRetentionDeletedUnreadAreReportedAndTheJobGoesOn() throws ExecutionException, InterruptedException {
        RestApi rest = new RestApi("127.0.0.1", ChildJvm.freePort());
        Config config = SharedBroker.config(
                MarketFeed.CONFIG,
                "kafka.properties.auto.offset.reset=latest",
                "flink.rest.bind-port=" + rest.port(),
                "flink.metrics.fetcher.update-interval=200ms");
        try (JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                feed.pause();
                topics.awaitRest();
                job.flink().stopWithSavepoint();
            }
            topics.sendRaw(Topic.TICKS, "unread", TickJson.write(new Tick("unread", feed.time() + 1, 1)));
            topics.deleteTicks();
            // Queries are stale until each of their items has ticked again, which is a small share of so long a time.
            feed.advance(120_000);

            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                Promise.assertKept(topics);
                await().atMost(JobTopics.PATIENCE)
                        .untilAsserted(() -> assertThat(rest.metrics(rest.idOf(config.name())))
                                .containsEntry("offsetResets", 1.0));
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void aSourceTopicThatLeftTheFileIsReadAgainWhenItComesBack() {
        Config without = SharedBroker.config(MarketFeed.CONFIG);
        Topics.ensure(without.kafka(), "other", Topic.TICKS);
        Config with = SharedBroker.config(
                MarketFeed.CONFIG.replace(
                        "lateness: 1s", "lateness: 1s, sources: [{topic: other.ticks, items: {x: /x}}]"),
                "name=" + without.name());
        try (JobTopics topics = new JobTopics(with);
                MarketFeed feed = new MarketFeed(topics)) {
            runAndSave(with, topics);
            runAndSave(without, topics);
            try (RunningJob job = RunningJob.startIn(folder, with, false)) {
                topics.awaitProgress();
                feed.pause();
                Promise.assertKept(topics);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    private static List<Message> messages(JobTopics topics) {
        return topics.records(Topic.MESSAGES).stream()
                .flatMap(record -> Message.read(record.value()).stream())
                .toList();
    }

    /** With no checkpoint the statistics have no time, as no result can be read. Their counts still show the work. */
    private static void awaitStatements(JobTopics topics) {
        long before =
                topics.awaitStats(stats -> stats.recomputations() > 0).totals().refreshes();
        assertThat(topics.awaitStats(stats -> stats.totals().refreshes() > before + 20)
                        .time())
                .isEqualTo(TickClock.NONE);
    }

    /** Stops while ticks are coming, so that some wait for the clock in the savepoint. */
    private void runAndSave(Config config, JobTopics topics) {
        try (RunningJob job = RunningJob.startIn(folder, config, false)) {
            topics.awaitProgress();
            job.flink().stopWithSavepoint();
        }
    }

    private static Config config(String delivery, String query, int parallelism) {
        return SharedBroker.config(
                MarketFeed.CONFIG + query,
                "name=savepoint-" + delivery,
                "kafka.delivery=" + delivery,
                "flink.parallelism.default=" + parallelism);
    }

    private static Query last(List<Query> queries) {
        return queries.get(queries.size() - 1);
    }
}
