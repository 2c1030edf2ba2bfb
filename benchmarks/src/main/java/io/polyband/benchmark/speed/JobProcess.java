package io.polyband.benchmark.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.job.Topology;
import io.polyband.record.Stats;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A job in a process of its own, so that its CPU time and its heap hold neither the broker's nor the producer's. */
final class JobProcess implements AutoCloseable {
    private static final String SQL = "sql";

    private final Process process;

    /** Starts Polyband on a configuration, or with {@code sql} the same book in Flink SQL. */
    JobProcess(String heap, String yaml, boolean sql) throws IOException {
        process = ChildJvm.start(heap, JobProcess.class, yaml, sql ? SQL : "polyband");
        readLine();
    }

    /** It answers each line of its input with its live heap, and ends with that input. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Config given = ConfigFile.parse(args[0], List.of());
        boolean sql = args[1].equals(SQL);
        Config config = sql ? Broker.withOptions(given, Peers.OPTIONS) : given;
        try (Run run =
                new Run(config, sql ? env -> SqlBook.build(env, config) : env -> Topology.build(env, config, false))) {
            run.awaitRunning();
            System.out.println("running");
            while (System.in.read() >= 0) {
                run.alive(0);
                System.gc();
                System.out.println((ManagementFactory.getMemoryMXBean()
                                        .getHeapMemoryUsage()
                                        .getUsed()
                                >> 20) + " " + Peers.TICKS_READ.sum());
            }
        }
    }

    Duration cpu() {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("the job's process has ended"));
    }

    /** After a full collection: the megabytes of the heap in use, and how many ticks a peer has parsed. */
    long[] inspect() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        return Stream.of(readLine().split(" ", -1)).mapToLong(Long::parseLong).toArray();
    }

    /** Waits until the job's statistics meet a condition. */
    Stats await(Config config, Predicate<Stats> wanted) {
        try (Follower statistics = Follower.fromEnd(config.kafka(), Topic.STATS.of(config.name()), 1)) {
            while (process.isAlive()) {
                Optional<Stats> found = statistics.poll(Duration.ofMillis(200)).stream()
                        .flatMap(record -> Stats.read(record.value()).stream())
                        .filter(wanted)
                        .findFirst();
                if (found.isPresent()) {
                    return found.get();
                }
            }
        }
        throw new IllegalStateException("the job's process has ended");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String readLine() throws IOException {
        return Objects.requireNonNull(process.inputReader(UTF_8).readLine(), "the job's process has ended");
    }
}
