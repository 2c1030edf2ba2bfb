package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.it.TopicAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Producers, hosts and topics that would make a simpler clock pass a tick, or stand still. */
@Tag("slow")
class ClockTest {
    private static final String SUM = "queries: [{id: q, expression: x + y, bound: 1}]\n";

    private final Random random = new Random(1);

    @Test
    void ticksFromTheFutureAndAFrozenJobMakeNoTickLate(@TempDir Path folder) throws IOException {
        String yaml = "queries: [{id: q, expression: i0*i1 + i2*i3 + i4*i5 + i6*i7, bound: 0.1%}]\n";
        Config config = SharedBroker.config(yaml);
        Path file = Files.writeString(folder.resolve("job.yaml"), yaml);
        List<String> command = List.of(
                "run",
                file.toString(),
                "--data-dir=" + folder.resolve("data"),
                "--set=name=" + config.name(),
                "--set=kafka.bootstrap-servers=" + SharedBroker.address());
        try (JobTopics topics = new JobTopics(config);
                ChildJvm job = ChildJvm.polyband(folder, Map.of(), command.toArray())) {
            job.awaitOutput("is running");
            Runnable ticks = () -> IntStream.range(0, 8)
                    .forEach(item -> topics.sendTo(
                            item % 4, new Tick("i" + item, System.currentTimeMillis(), 100 + random.nextGaussian())));
            repeatUntil(ticks, () -> !topics.results().isEmpty());

            IntStream.range(0, 4)
                    .forEach(partition ->
                            topics.sendAside(partition, new Tick("unread", System.currentTimeMillis() + 50_000, 1)));
            repeatFor(ticks, 500);
            job.freezeDuring(() -> repeatFor(ticks, 8_000));
            repeatFor(ticks, 1_000);

            assertThat(topics.awaitStats(stats ->
                                    stats.totals().ticks() == topics.ticks().size() + 4)
                            .totals()
                            .lateTicks())
                    .isZero();
            topics.awaitRest();
            Promise.assertKept(topics, config.queries().get(0), topics.ticks());
            Promise.assertAuditPasses(topics);
        }
    }

    @Test
    void aTickWithinItsLatenessIsOnTimeAlthoughEveryPartitionHadFallenSilent() {
        Config config = SharedBroker.config(SUM, "ticks.lateness=10s");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            long start = System.currentTimeMillis();
            topics.send(new Tick("x", start, 1));
            repeatUntil(() -> {}, () -> System.currentTimeMillis() > start + 6_500);
            topics.send(new Tick("y", start - 500, 2));

            Promise.assertKept(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void recordedTicksDoNotWaitOutALatenessOfADay() {
        Config config = SharedBroker.config(SUM, "ticks.lateness=24h");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(new Tick("x", MarketFeed.START, 1));
            topics.send(new Tick("y", MarketFeed.START, 2));

            assertThat(topics.awaitResult("q", Result::hasValue).value()).isEqualTo(3);
            Promise.assertKept(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aPartitionThatGivesOnlyLateTicksDoesNotHoldTheClock() {
        Config config = SharedBroker.config(SUM);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            AtomicLong time = new AtomicLong(MarketFeed.START);
            topics.sendTo(0, new Tick("y", time.get(), 0));
            topics.awaitRest();

            repeatUntil(
                    () -> {
                        long ts = time.addAndGet(50);
                        topics.sendTo(0, new Tick("x", ts, (double) (ts - MarketFeed.START)));
                        topics.sendAside(
                                1, new Tick("slow", MarketFeed.START - 3_600_000 + (ts - MarketFeed.START), 1));
                    },
                    () -> topics.results().stream().anyMatch(result -> result.value() > 2_000));

            topics.awaitRest();
            Promise.assertKept(topics, config.queries().get(0), topics.ticks());
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void ticksWrittenToANewPartitionAtOnceAreOnTime() {
        Config config = SharedBroker.config(SUM, "kafka.partitions=1");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            AtomicLong time = new AtomicLong(MarketFeed.START);
            IntConsumer ticks = partition -> {
                topics.sendTo(partition, new Tick("y", time.addAndGet(1_000), 10 * random.nextGaussian()));
                topics.sendTo(0, new Tick("x", time.get(), 10 * random.nextGaussian()));
            };
            repeatUntil(() -> ticks.accept(0), () -> !topics.results().isEmpty());
            for (int partitions = 2; partitions <= 3; partitions++) {
                int added = partitions - 1;
                new TopicAdmin(config).growTicks(partitions);
                repeatFor(() -> ticks.accept(added), 1_000);
            }

            Promise.assertKept(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    private static void repeatFor(Runnable action, long millis) {
        long end = System.currentTimeMillis() + millis;
        repeatUntil(action, () -> System.currentTimeMillis() >= end);
    }

    /** Twenty times a second. */
    private static void repeatUntil(Runnable action, BooleanSupplier done) {
        await().atMost(JobTopics.PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .until(() -> {
                    action.run();
                    return done.getAsBoolean();
                });
    }
}
