package io.polyband.benchmark.speed;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.speed.Speed.Sample;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.input.BadInputException;
import io.polyband.job.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Stops the job early in a backlog, and watches it carry on from its savepoint in a new process, whose JIT is cold. */
@Command(name = "restart", description = "How soon after a restart on a backlog the job is at half its steady rate.")
public final class RestartBenchmark implements Callable<Integer> {
    private static final double STOP_SHARE = 0.05;
    private static final double STEADY_FROM_SHARE = 0.65;
    private static final double STEADY_TO_SHARE = 0.95;

    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--ticks", paramLabel = "N", description = "The size of the backlog (default ${DEFAULT-VALUE}).")
    long ticks = 40_000_000;

    @Option(names = "--queries", paramLabel = "N", description = "The workload (default ${DEFAULT-VALUE}).")
    int queries = 10_000;

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Path workload = data.workload("portfolios-" + queries);
        Walk walk = Walk.fromStocks(data);
        Path folder = Files.createTempDirectory("polyband-");
        MarkdownTable table = new MarkdownTable(
                "Queries",
                "Steady ticks a second",
                "From the start to the first tick, s",
                "From there to half the rate, s");
        try (Broker broker = new Broker()) {
            Config config = config(broker.address(), workload);
            Broker.fill(config, walk.ticks(ticks));
            Process before = ChildJvm.start(
                    "2g",
                    RestartBenchmark.class,
                    broker.address(),
                    workload.toString(),
                    folder.toString(),
                    Long.toString((long) (STOP_SHARE * ticks)));
            if (before.waitFor() != 0) {
                throw new IllegalStateException("the run before the restart failed");
            }
            watch(config, folder, walk, table);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.out.println("Measured on " + Hardware.describe() + ".\n\n" + table);
        return 0;
    }

    /** The run before the restart. It takes the broker, the workload, the data folder, and the tick at which to stop. */
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        Config config = config(args[0], Path.of(args[1]));
        try (Run run = new Run(config, DataFolder.open(Path.of(args[2])), env -> Topology.build(env, config, false))) {
            Sample.after(
                    Walk.FIRST_TS + Long.parseLong(args[3]), () -> run.stats().time());
            run.stop();
        }
    }

    private static Config config(String broker, Path workload) {
        return Broker.config(
                broker, "restart", ConfigFile.read(workload, List.of()).queries());
    }

    private void watch(Config config, Path folder, Walk walk, MarkdownTable table)
            throws InterruptedException, ExecutionException {
        long startedAt = System.nanoTime();
        List<Sample> samples = new ArrayList<>();
        try (Run run = new Run(config, DataFolder.open(folder), env -> Topology.build(env, config, false))) {
            LongSupplier filtered = () -> run.stats().totals().ticks();
            LongSupplier done = () -> walk.ticksUpTo(run.stats().time());
            // The first statistics are written before any tick is read, and have the savepoint's count.
            Sample first = Sample.after(Sample.after(0, filtered).ticks(), filtered);
            for (Sample last = Sample.after(0, done); ; last = Sample.after(last.ticks(), done)) {
                samples.add(last);
                if (last.ticks() >= STEADY_TO_SHARE * ticks) {
                    break;
                }
            }
            double steady = steadyRate(samples);
            table.row(
                    queries,
                    Math.round(steady),
                    MarkdownTable.decimal((double) (first.nanos() - startedAt) / 1e9, 1),
                    MarkdownTable.decimal(firstSecondAt(steady / 2, samples).secondsSince(first), 1));
        }
    }

    private double steadyRate(List<Sample> samples) {
        List<Sample> late = samples.stream()
                .filter(sample -> sample.ticks() >= STEADY_FROM_SHARE * ticks)
                .toList();
        if (late.size() < 2) {
            throw new BadInputException("--ticks is too small to find a steady rate.");
        }
        return late.get(late.size() - 1).rateSince(late.get(0));
    }

    /** The end of the first stretch of a second or more that has this rate. */
    private static Sample firstSecondAt(double rate, List<Sample> samples) {
        int from = 0;
        for (Sample to : samples) {
            while (from + 1 < samples.size() && to.secondsSince(samples.get(from + 1)) >= 1) {
                from++;
            }
            if (to.secondsSince(samples.get(from)) >= 1 && to.rateSince(samples.get(from)) >= rate) {
                return to;
            }
        }
        return samples.get(samples.size() - 1);
    }
}
