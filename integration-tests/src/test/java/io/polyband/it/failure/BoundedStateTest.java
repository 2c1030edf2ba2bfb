package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.delivery.Totals;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that the filter holds on the heap goes into a savepoint, so its size measures both. */
class BoundedStateTest {
    private static final int PARTITIONS = 32;

    /** A partition's share of the ticks that may wait, and the poll that takes it past that. */
    private static final int MOST_WAITING = 500_000 / PARTITIONS + 1_000;

    private static final int BYTES_A_WAITING_TICK = 40;

    @TempDir
    Path folder;

    @Test
    void aPartitionFarBehindHoldsTheOthersBackInsteadOfFillingTheHeapAndNoTickIsLate() throws IOException {
        // No partition turns idle, so each must have a tick for the clock to move.
        Config config = SharedBroker.config(
                "queries: [{id: q, expression: fast*slow, bound: 0.1%}]",
                "kafka.partitions=" + PARTITIONS, "ticks.idle-after=1h", "flink.parallelism.default=1");
        int span = 250_000;
        long end = MarketFeed.START + span;
        try (JobTopics topics = new JobTopics(config)) {
            topics.sendTo(0, new Tick("slow", MarketFeed.START, 10));
            for (int millis = 0; millis < span; millis++) {
                topics.sendTo(1, new Tick("fast", MarketFeed.START + millis, 100 + Math.sin(millis / 5_000.0)));
            }
            for (int partition = 1; partition < PARTITIONS; partition++) {
                topics.sendTo(partition, new Tick("end", end + 1_000, 0));
            }
            topics.flush();

            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                topics.awaitStats(stats -> stats.totals().ticks() > 500_000 / PARTITIONS);
                await().during(Duration.ofSeconds(2))
                        .atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .until(() -> topics.awaitStats(stats -> true).totals().ticks() <= MOST_WAITING + PARTITIONS);
                assertThat(savepointBytes(job)).isLessThan(MOST_WAITING * BYTES_A_WAITING_TICK + 100_000L);
            }

            try (RunningJob job = RunningJob.startIn(folder, config, false)) {
                for (int millis = 100; millis < span; millis += 100) {
                    topics.sendTo(0, new Tick("slow", MarketFeed.START + millis, 10 + millis * 1e-6));
                }
                // A restored clock waits to hear from every partition again.
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    topics.sendTo(partition, new Tick("end", end + 1_001, 0));
                }
                int sent = topics.ticks().size();
                Totals totals = topics.awaitStats(
                                stats -> stats.time() >= end && stats.totals().ticks() == sent)
                        .totals();
                assertThat(totals.lateTicks()).isZero();
                Promise.assertKept(topics, config.queries().get(0), topics.ticks());
                assertThat(savepointBytes(job)).isLessThan(100_000);
            }
        }
    }

    @Test
    void itemsThatNoQueryReadsAreHeldUpToTheLimitAndCrowdOutNoOther() throws IOException {
        Config config = SharedBroker.config(
                MarketFeed.CONFIG + "  - {id: fixed, expression: fixing*MSFT, bound: 0.1%}\n", "ticks.max-items=1000");
        int unread = 100_000;
        int mostHeld = 1_200 + 1_024;
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config);
                MarketFeed feed = new MarketFeed(topics)) {
            feed.pause();
            for (int index = 0; index < unread; index++) {
                topics.send(new Tick("order-" + index, feed.time(), index));
                if (index % 20 == 0) {
                    feed.advance(1);
                }
            }
            feed.add("fixing", 2);
            feed.advance(1_000);

            Promise.assertKept(topics);
            assertThat(topics.awaitRest().totals().droppedTicks()).isGreaterThanOrEqualTo(unread - mostHeld);
            assertThat(savepointBytes(job)).isLessThan(mostHeld * 150L);
        }
    }

    private static long savepointBytes(RunningJob job) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(URI.create(job.flink().stopWithSavepoint())))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
