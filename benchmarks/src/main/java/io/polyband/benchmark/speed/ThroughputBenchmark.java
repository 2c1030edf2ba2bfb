package io.polyband.benchmark.speed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.job.Topology;
import io.polyband.query.Query;
import io.polyband.record.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs every case on the same backlog of ticks. */
@Command(
        name = "throughput",
        description = "Ticks a second through Kafka and Flink, beside Flink SQL and bare reading.")
public final class ThroughputBenchmark implements Callable<Integer> {

    enum Case {
        READ,
        SQL,
        SQL_MINIBATCH,
        EXACT,
        JOINT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private record Row(int queries, Case subject, Speed speed) {}

    /** Each group runs all its sizes in a row, the largest first, so that its code stays compiled for it. */
    private static final List<List<Case>> GROUPS = List.of(
            List.of(Case.READ, Case.JOINT), List.of(Case.EXACT), List.of(Case.SQL_MINIBATCH), List.of(Case.SQL));

    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--ticks", paramLabel = "N", description = "The size of the backlog (default ${DEFAULT-VALUE}).")
    long ticks = 30_000_000;

    @Option(names = "--queries", split = ",", paramLabel = "N", description = "The workloads (default 10,1000,10000).")
    List<Integer> sizes = List.of(10, 1_000, 10_000);

    @Option(names = "--cases", split = ",", paramLabel = "CASE", description = "Some of ${COMPLETION-CANDIDATES}.")
    List<Case> cases = List.of(Case.values());

    private final MarkdownTable audits = new MarkdownTable("Queries", "Ticks forwarded", "False results", "Share ok");

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Walk walk = Walk.fromStocks(data);
        List<List<Query>> workloads = sizes.stream()
                .sorted(Comparator.reverseOrder())
                .map(size -> ConfigFile.read(data.workload("portfolios-" + size), List.of())
                        .queries())
                .toList();
        List<Row> rows = new ArrayList<>();
        try (Broker broker = new Broker()) {
            System.err.println("Writing the ticks, and warming up.");
            List<Config> configs = workloads.stream().map(broker::config).toList();
            Broker.fill(configs.get(0), walk.ticks(ticks));
            warmUp(configs.get(configs.size() / 2));
            for (List<Case> group : GROUPS) {
                for (Config config : configs) {
                    for (Case each : group.stream().filter(cases::contains).toList()) {
                        Row row = new Row(config.queries().size(), each, measure(each, config, walk));
                        System.err.println(row);
                        rows.add(row);
                    }
                }
            }
        }
        rows.sort(Comparator.comparingInt(Row::queries).thenComparing(Row::subject));
        report(rows);
        return 0;
    }

    private void report(List<Row> rows) throws IOException {
        MarkdownTable table = new MarkdownTable("Queries", "Case", "Ticks a second", "CPU µs a tick");
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        for (Row row : rows) {
            Speed speed = row.speed();
            table.row(
                    row.queries(),
                    "`" + row.subject() + "`",
                    Math.round(speed.ticksPerSecond()),
                    MarkdownTable.decimal(speed.cpuMicrosPerTick(), 2));
            json.addObject()
                    .put("case", row.subject().toString())
                    .put("queries", row.queries())
                    .put("ticksPerSecond", speed.ticksPerSecond())
                    .put("cpuMicrosPerTick", speed.cpuMicrosPerTick());
        }
        Files.writeString(
                Path.of(System.getProperty("polyband.root", "."), "benchmarks", "target", "throughput.json"),
                json.toPrettyString());
        System.out.println("Measured on " + Hardware.describe() + ".\n\n" + table);
        System.out.println("`joint`, with " + SampleAudit.QUERIES + " queries audited at every tick:\n\n" + audits);
    }

    /** The two fast cases would be through the backlog before the JIT compiler is through with them. */
    private void warmUp(Config config) throws InterruptedException, ExecutionException {
        peer(config, env -> Peers.read(env, config));
        try (Run run = new Run(config, env -> Topology.build(env, config, false))) {
            Speed.throughout(run::ticksFiltered, ticks);
        }
        peer(config, env -> Peers.read(env, config));
    }

    private Speed measure(Case each, Config config, Walk walk) throws InterruptedException, ExecutionException {
        System.gc();
        return switch (each) {
            case READ -> peer(config, env -> Peers.read(env, config));
            case SQL -> peer(config, env -> Peers.sql(env, config, false));
            case SQL_MINIBATCH -> peer(config, env -> Peers.sql(env, config, true));
            case EXACT -> polyband(config.withBands(config.bands().withPolicy(PolicyName.EXACT)));
            case JOINT -> audited(config, walk);
        };
    }

    private Speed peer(Config config, Consumer<StreamExecutionEnvironment> topology)
            throws InterruptedException, ExecutionException {
        Map<String, String> flink = new HashMap<>(config.flink());
        flink.putAll(Peers.OPTIONS);
        Config tuned = new Config(
                config.name(),
                config.kafka(),
                flink,
                config.ticks(),
                config.repeatAfter(),
                config.bands(),
                List.of(),
                List.of());
        try (Run run = new Run(tuned, topology)) {
            return Speed.briefly(() -> run.alive(Peers.TICKS_READ.sum()), ticks);
        }
    }

    private Speed polyband(Config config) throws InterruptedException, ExecutionException {
        try (Run run = new Run(config, env -> Topology.build(env, config, false))) {
            return Speed.briefly(run::ticksFiltered, ticks);
        }
    }

    private Speed audited(Config config, Walk walk) throws InterruptedException, ExecutionException {
        try (Run run = new Run(config, env -> Topology.build(env, config, false))) {
            Speed speed = Speed.throughout(run::ticksFiltered, ticks);
            Stats stats = run.finish(ticks);
            String okShare = MarkdownTable.decimal(SampleAudit.okShare(config, walk.ticks(ticks)), 4);
            audits.row(
                    config.queries().size(),
                    MarkdownTable.decimal(100 * (1 - stats.totals().savedShare()), 2) + "%",
                    0,
                    okShare);
            return speed;
        }
    }
}
