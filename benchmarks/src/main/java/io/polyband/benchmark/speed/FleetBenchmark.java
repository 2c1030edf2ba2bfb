package io.polyband.benchmark.speed;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.delivery.Totals;
import io.polyband.filter.Tick;
import io.polyband.provision.Topics;
import io.polyband.record.Stats;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a family of two items over two sizes of simulated fleet, each in a process of its own. */
@Command(name = "fleet", description = "CPU and heap of 1,000,000 instances beside those of 100,000. Needs no data.")
public final class FleetBenchmark implements Callable<Integer> {
    private static final long START = 1_700_000_000_000L;
    private static final int TICKS_A_MILLISECOND = 100;
    private static final double STEP = 1e-4;
    private static final String CONFIG = """
            name: fleet%d
            kafka: {bootstrap-servers: "%s"}
            flink: {parallelism.default: 2, restart-strategy.type: none}
            results: {repeat-after: 1h}
            queries: [{id: "power.{pump}", from: ticks, expression: "`{pump}.volts` * `{pump}.amps`", bound: 1%%}]
            """;

    /** Accepted so that every benchmark takes the same command line. */
    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--instances", split = ",", paramLabel = "N", description = "The sizes (default: 100000,1000000).")
    List<Integer> sizes = List.of(100_000, 1_000_000);

    @Option(names = "--ticks", paramLabel = "N", description = "How many are timed (default: ${DEFAULT-VALUE}).")
    long timed = 30_000_000;

    @Option(names = "--heap", paramLabel = "SIZE", description = "The job's heap (default: ${DEFAULT-VALUE}).")
    String heap = "7g";

    @Override
    public Integer call() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Instances",
                "Until the bands are out, s",
                "CPU µs a tick",
                "Forwarded of 1,000 ticks",
                "Live heap, MB");
        for (int instances : sizes) {
            try (Broker broker = new Broker()) {
                measure(instances, CONFIG.formatted(instances, broker.address()), table);
            }
        }
        System.out.println("Measured on " + Hardware.describe() + ".\n\n" + table);
        return 0;
    }

    private void measure(int instances, String yaml, MarkdownTable table) throws IOException {
        Config config = ConfigFile.parse(yaml, List.of());
        Topics.ensure(config);
        Pumps pumps = new Pumps(instances);
        try (JobProcess job = new JobProcess(heap, yaml, false)) {
            long began = System.nanoTime();
            // The last instances to begin wait for a solve, which only further refreshes bring about.
            long bands = 0;
            while (bands < 2L * instances) {
                bands = feed(job, config, pumps, 2L * instances).bandUpdates();
            }
            double seconds = (double) (System.nanoTime() - began) / 1e9;
            System.err.printf("%d instances have their bands, in a heap of %d MB%n", instances, job.inspect()[0]);
            // A wider band holds from its item's next change, and the JIT compiler has to see some ticks too.
            Totals before = feed(job, config, pumps, Math.max(4L * instances, timed / 5))
                    .totals();
            Duration cpu = job.cpu();
            Totals after = feed(job, config, pumps, timed).totals();
            double micros = (double) job.cpu().minus(cpu).toNanos() / 1e3 / (double) timed;
            long forwarded = after.refreshes() + after.notices() - before.refreshes() - before.notices();
            table.row(
                    instances,
                    MarkdownTable.decimal(seconds, 0),
                    MarkdownTable.decimal(micros, 2),
                    MarkdownTable.decimal(1e3 * (double) forwarded / (double) timed, 1),
                    job.inspect()[0]);
        }
    }

    private static Stats feed(JobProcess job, Config config, Pumps pumps, long ticks) {
        pumps.send(config, ticks);
        return job.await(config, stats -> stats.resting() && stats.totals().ticks() == pumps.sent);
    }

    /** Every item in turn takes a step of a random walk. */
    private static final class Pumps {
        private final SplittableRandom random = new SplittableRandom(1);
        private final double[] values;
        long sent;

        Pumps(int instances) {
            values = random.doubles(2L * instances, 10, 250).toArray();
        }

        void send(Config config, long count) {
            Broker.fill(
                    config, LongStream.range(0, count).mapToObj(tick -> next()).iterator());
        }

        private Tick next() {
            int item = (int) (sent % values.length);
            values[item] *= 1 + STEP * random.nextGaussian();
            return new Tick(
                    "p" + item / 2 + (item % 2 == 0 ? ".volts" : ".amps"),
                    START + sent++ / TICKS_A_MILLISECOND,
                    values[item]);
        }
    }
}
