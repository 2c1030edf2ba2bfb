package io.polyband.benchmark.speed;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.filter.Tick;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.record.ResultJson;
import io.polyband.topic.Follower;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Feeds ticks at a steady rate, each stamped with the time at which it was due, and times the results' arrival. */
@Command(name = "latency", description = "The time from a tick to its result at a consumer, at 20,000 ticks a second.")
public final class LatencyBenchmark implements Callable<Integer> {
    private static final int TICKS_A_MILLISECOND = 20;

    /** On two cores, the JIT compilers of the job and the broker take up what is left for well over a minute. */
    private static final Duration WARM_UP = Duration.ofSeconds(100);

    /** The 99th percentile of a single minute varies by a factor of two between runs. */
    private static final Duration WINDOW = Duration.ofMinutes(3);

    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--queries", paramLabel = "N", description = "The workload (default ${DEFAULT-VALUE}).")
    int queries = 1_000;

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Walk walk = Walk.fromStocks(data);
        DescriptiveStatistics delays = new DescriptiveStatistics();
        try (Broker broker = new Broker()) {
            Config config = broker.config(
                    "latency",
                    ConfigFile.read(data.workload("portfolios-" + queries), List.of())
                            .queries());
            Topics.ensure(config);
            try (Run run = new Run(config, env -> Topology.build(env, config, false));
                    Follower results = Follower.fromStart(config.kafka(), Topic.RESULTS.of(config.name()))) {
                run.awaitRunning();
                long from = System.currentTimeMillis() + WARM_UP.toMillis();
                long to = from + WINDOW.toMillis();
                CompletableFuture<Void> feeding = CompletableFuture.runAsync(() -> feed(config, walk, to + 2_000));
                while (!feeding.isDone()) {
                    var records = results.poll(Duration.ofMillis(100));
                    long now = System.currentTimeMillis()
                            - config.ticks().lateness().toMillis();
                    records.stream()
                            .flatMap(record -> ResultJson.read(record.value()).stream())
                            .filter(result -> result.ts() >= from && result.ts() < to)
                            .forEach(result -> delays.addValue((double) (now - result.ts())));
                }
                feeding.get();
            }
        }
        MarkdownTable table = new MarkdownTable("Queries", "Results", "Median", "99th percentile", "Longest");
        table.row(
                queries,
                delays.getN(),
                Math.round(delays.getPercentile(50)),
                Math.round(delays.getPercentile(99)),
                Math.round(delays.getMax()));
        System.out.println("Measured on " + Hardware.describe() + ", in milliseconds above the lateness.\n\n" + table);
        return 0;
    }

    private static void feed(Config config, Walk walk, long until) {
        Iterator<Tick> ticks = walk.ticks(Long.MAX_VALUE);
        try (TickWriter writer = new TickWriter(config.kafka(), config.name())) {
            for (long due = System.currentTimeMillis(); due < until; due++) {
                while (System.currentTimeMillis() < due) {
                    LockSupport.parkUntil(due);
                }
                for (int count = 0; count < TICKS_A_MILLISECOND; count++) {
                    Tick tick = ticks.next();
                    writer.send(new Tick(tick.item(), due, tick.value()));
                }
            }
        }
    }
}
