package io.polyband.benchmark.speed;

import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.EmbeddedFlink;
import io.polyband.config.Config;
import io.polyband.record.Stats;
import io.polyband.topic.Clients;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.TopicPartition;

/** One job on a fresh embedded Flink, with empty output topics. */
public final class Run implements AutoCloseable {
    private static final long HEALTH_CHECK_NANOS = Duration.ofSeconds(2).toNanos();

    private final DataFolder folder;
    private final EmbeddedFlink flink;
    private final Follower statistics;
    private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> offsets;
    private final List<TopicPartition> results;
    private Stats latest = Stats.NONE;
    private long checkedAt = System.nanoTime();

    public Run(Config config, Consumer<StreamExecutionEnvironment> topology)
            throws InterruptedException, ExecutionException {
        this(config, DataFolder.temporary(), topology);
    }

    /** A job that carries on from the state in a folder, and closes the folder in the end. */
    Run(Config config, DataFolder folder, Consumer<StreamExecutionEnvironment> topology)
            throws InterruptedException, ExecutionException {
        this.folder = folder;
        Broker.clearOutput(config);
        statistics = Follower.fromStart(config.kafka(), Topic.STATS.of(config.name()));
        offsets = Clients.consumer(config.kafka(), Map.of());
        results = offsets.partitionsFor(Topic.RESULTS.of(config.name())).stream()
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        flink = EmbeddedFlink.start(config, folder);
        flink.submit(topology);
    }

    /** Passes on a count, but throws if the job has failed, so that no one waits for it for ever. */
    public long alive(long count) {
        if (System.nanoTime() - checkedAt > HEALTH_CHECK_NANOS) {
            checkedAt = System.nanoTime();
            flink.checkHealth();
        }
        return count;
    }

    /** Polyband's latest statistics. */
    public Stats stats() {
        statistics
                .poll(Duration.ofMillis(alive(0)))
                .forEach(record -> Stats.read(record.value()).ifPresent(stats -> latest = stats));
        return latest;
    }

    /** How many results the broker has. */
    long results() {
        return offsets.endOffsets(results).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Waits until Polyband has worked through this many ticks, and written every result. */
    public void awaitRest(long ticks) throws InterruptedException {
        while (stats().totals().ticks() < ticks || !latest.resting()) {
            Thread.sleep(50);
        }
    }

    /** Stops the job, and returns the address of its savepoint. */
    public String stop() {
        return flink.stopWithSavepoint();
    }

    public void awaitRunning() throws InterruptedException {
        while (!flink.isRunning()) {
            Thread.sleep(alive(50));
        }
    }

    @Override
    public void close() {
        try (folder;
                statistics;
                offsets) {
            flink.close();
        }
    }
}
