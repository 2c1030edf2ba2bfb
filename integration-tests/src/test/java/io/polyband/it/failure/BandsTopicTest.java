package io.polyband.it.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.record.Message;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bands never take part in a transaction, so the kind of delivery makes no difference here. */
class BandsTopicTest {
    private static final double APPLE = 240;

    @Test
    void garbageAndWrongBandsAreOvercomeAndADeletedTopicIsMadeAnew() throws ExecutionException, InterruptedException {
        Config config = SharedBroker.config(MarketFeed.CONFIG + "  - {id: fixed, expression: 3*fixing, bound: 1}\n");
        try (RunningJob job = RunningJob.start(config, true);
                JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            feed.add("fixing", 0);
            awaitBandForApple(topics, APPLE);

            sendGarbage(topics);
            feed.doubleApple();
            awaitBandForApple(topics, 2 * APPLE);

            feed.pause();
            degradeWithAWrongBand(topics, feed);
            topics.awaitResult("fixed", result -> result.status() == Status.OK);
            feed.resume();

            try (Admin admin = Clients.admin(config.kafka())) {
                admin.deleteTopics(List.of(Topic.BANDS.of(config.name()))).all().get();
            }
            feed.doubleApple();
            awaitBandForApple(topics, 4 * APPLE);

            feed.pause();
            Promise.assertKept(topics);
            assertThat(job.flink().checkHealth()).as("no restart").isEmpty();
        }
    }

    @Test
    void bandsThatAreAheadOfTheRestoredStateDoNoHarm(@TempDir Path folder) {
        Config config = SharedBroker.config(
                MarketFeed.CONFIG,
                "flink.execution.checkpointing.interval=1h",
                "flink.execution.checkpointing.min-pause=1h");
        try (JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            try (RunningJob job = RunningJob.startIn(folder, config, true)) {
                topics.awaitProgress();
                job.flink().stopWithSavepoint();
            }
            // This run saves nothing, and leaves bands for a price that the savepoint has yet to see.
            try (RunningJob job = RunningJob.startIn(folder, config, true)) {
                feed.doubleApple();
                awaitBandForApple(topics, 2 * APPLE);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            try (RunningJob job = RunningJob.startIn(folder, config, true)) {
                feed.doubleApple();
                awaitBandForApple(topics, 4 * APPLE);
                feed.pause();
                Promise.assertKept(topics);
                List<Long> times = Promise.resultsOf(topics, "apple").stream()
                        .map(Result::ts)
                        .toList();
                assertThat(times)
                        .as("time went back")
                        .isNotEqualTo(times.stream().sorted().toList());
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    /** The loop is closed when the filter states a band at a price for which it had none. */
    private static void awaitBandForApple(JobTopics topics, double price) {
        await().atMost(JobTopics.PATIENCE)
                .pollInSameThread()
                .until(() -> topics.records(Topic.MESSAGES).stream()
                        .flatMap(record -> Message.read(record.value()).stream())
                        .anyMatch(said -> said.item().equals("AAPL") && said.value() > 0.9 * price && said.band() > 0));
    }

    private static void sendGarbage(JobTopics topics) {
        Random random = new Random(1);
        for (int index = 0; index < 2_000; index++) {
            byte[] noise = new byte[random.nextInt(100)];
            random.nextBytes(noise);
            topics.sendRaw(Topic.BANDS, index % 2 == 0 ? "AAPL" : "noise" + index, noise);
            topics.sendRaw(Topic.BANDS, "made-up" + index, forged("made-up" + index));
        }
        topics.sendRaw(Topic.BANDS, "AAPL", null);
        List.of(
                        "[]",
                        "{\"version\":1,\"item\":\"AAPL\"",
                        "{\"version\":1,\"item\":\"AAPL\",\"band\":-1}",
                        "{\"version\":1,\"item\":\"AAPL\",\"band\":1e999}",
                        "{\"version\":1,\"item\":\"AAPL\",\"band\":1,\"low\":2,\"high\":1}",
                        "{\"version\":99,\"item\":\"AAPL\",\"band\":50}")
                .forEach(text -> topics.sendRaw(Topic.BANDS, "AAPL", text.getBytes(UTF_8)));
    }

    /** A looser band shows only with the next refresh, and the solver may overtake it, so this tries until it shows. */
    private static void degradeWithAWrongBand(JobTopics topics, MarketFeed feed) {
        await().atMost(JobTopics.PATIENCE).pollInSameThread().until(() -> {
            topics.sendRaw(Topic.BANDS, "fixing", forged("fixing"));
            topics.flush();
            feed.add("fixing", (double) (feed.time() - MarketFeed.START));
            topics.awaitRest();
            return Promise.resultsOf(topics, "fixed").stream().anyMatch(result -> result.status() == Status.DEGRADED);
        });
    }

    /** Well formed, far too wide, and ordered after every band to come. */
    private static byte[] forged(String item) {
        return new BandRecord(item, Band.fixed(1e9), Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE).toJson();
    }
}
