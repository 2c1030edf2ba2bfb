package io.polyband.benchmark.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.Config;
import io.polyband.job.Topology;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs two sizes of simulated portfolios, each in a process with a 2 GB heap. */
@Command(name = "scale", description = "CPU and heap of 100,000 queries beside those of 10,000. Needs no data.")
public final class ScaleBenchmark implements Callable<Integer> {
    private static final long TICKS = 30_000_000;
    private static final int QUERIES_AN_ITEM = 10;

    /** Accepted so that every benchmark takes the same command line. */
    @Mixin
    DataOption data = new DataOption();

    @Override
    public Integer call() throws IOException, InterruptedException {
        MarkdownTable table =
                new MarkdownTable("Queries", "Items", "Ticks a second", "CPU µs a tick", "Live heap, MB", "Share ok");
        for (int items : List.of(1_000, 10_000)) {
            Process child = ChildJvm.start("2g", ScaleBenchmark.class, Integer.toString(items));
            String cells = Objects.requireNonNull(child.inputReader(UTF_8).readLine(), "the run failed");
            child.waitFor();
            table.row(items * QUERIES_AN_ITEM, items, cells);
        }
        System.out.println("Measured on " + Hardware.describe() + ".\n\n" + table);
        return 0;
    }

    /** Runs one size, and prints its cells of the table. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Random random = new Random(1);
        double[] prices = random.doubles(Integer.parseInt(args[0]), 5, 500).toArray();
        Map<String, Double> starts = new LinkedHashMap<>();
        IntStream.range(0, prices.length).forEach(item -> starts.put("s" + item, prices[item]));
        Walk walk = new Walk(starts);
        try (Broker broker = new Broker()) {
            Config config = broker.config("scale", portfolios(prices, random));
            Broker.fill(config, walk.ticks(TICKS));
            try (Run run = new Run(config, env -> Topology.build(env, config, false))) {
                Speed speed =
                        Speed.measure(run, () -> walk.ticksUpTo(run.stats().time()), TICKS, Speed.Timing.THROUGHOUT);
                System.gc();
                long heap =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20;
                run.awaitRest(TICKS);
                System.out.println(String.join(
                        " | ",
                        MarkdownTable.decimal(speed.ticksPerSecond(), 0),
                        MarkdownTable.decimal(speed.cpuMicrosPerTick(), 2),
                        MarkdownTable.decimal((double) heap, 0),
                        MarkdownTable.decimal(
                                SampleAudit.okShare(config, walk, run.stats().time()), 4)));
            }
        }
    }

    /** Six or seven products of two prices, a bound of 1% of the first value, and four picks in five from a fifth of the items. */
    private static List<Query> portfolios(double[] prices, Random random) {
        int popular = prices.length / 5;
        List<Query> queries = new ArrayList<>();
        while (queries.size() < prices.length * QUERIES_AN_ITEM) {
            StringJoiner terms = new StringJoiner(" + ");
            double value = 0;
            for (int term = random.nextInt(6, 8); term > 0; term--) {
                int weight = random.nextInt(1, 101);
                int[] pair = IntStream.generate(() -> random.nextInt(5) > 0
                                ? random.nextInt(popular)
                                : random.nextInt(popular, prices.length))
                        .limit(2)
                        .toArray();
                terms.add(weight + "*s" + pair[0] + "*s" + pair[1]);
                value += weight * prices[pair[0]] * prices[pair[1]];
            }
            queries.add(Query.of("q" + queries.size(), terms.toString(), Bound.absolute(value / 100)));
        }
        return queries;
    }
}
