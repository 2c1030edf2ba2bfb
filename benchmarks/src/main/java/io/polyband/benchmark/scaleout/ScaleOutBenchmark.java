package io.polyband.benchmark.scaleout;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.JsonReport;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.speed.Broker;
import io.polyband.benchmark.speed.Run;
import io.polyband.benchmark.speed.Walk;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.input.BadInputException;
import io.polyband.job.Topology;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the job through one backlog at each parallelism, and finds the busiest subtask of every operator. */
@Command(
        name = "scale-out",
        description = "The records and state of each operator's busiest subtask, at parallelism 1 to 8.")
public final class ScaleOutBenchmark implements Callable<Integer> {
    private static final String INDEPENDENT = "independent";
    private static final int INDEPENDENT_QUERIES = 100_000;

    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--ticks", paramLabel = "N", description = "The size of each backlog (default ${DEFAULT-VALUE}).")
    long ticks = 500_000;

    @Option(names = "--parallelisms", split = ",", paramLabel = "N", description = "Those to run at (default 1,2,4,8).")
    List<Integer> parallelisms = List.of(1, 2, 4, 8);

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description = "Some of independent and portfolios-N (default independent,portfolios-10000).")
    List<String> workloads = List.of(INDEPENDENT, "portfolios-10000");

    private final ArrayNode json = JsonNodeFactory.instance.arrayNode();

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Map<String, Path> files = new HashMap<>();
        for (String name : workloads) {
            if (name.startsWith("portfolios-")) {
                files.put(name, data.workload(name));
            } else if (!name.equals(INDEPENDENT)) {
                throw new BadInputException(
                        "There are no ticks for '" + name + "'. Choose independent or portfolios-N.");
            }
        }
        try (Broker broker = new Broker()) {
            for (String name : workloads) {
                Path file = files.get(name);
                if (file == null) {
                    independent(broker);
                } else {
                    count(broker, name, ConfigFile.read(file, List.of()).queries(), Walk.fromStocks(data));
                }
            }
        }
        JsonReport.write("scale-out", json);
        return 0;
    }

    /** Each query is the product of two items of its own, within 0.1%. */
    private void independent(Broker broker) throws IOException, InterruptedException, ExecutionException {
        SplittableRandom random = new SplittableRandom(1);
        Map<String, Double> starts = new LinkedHashMap<>();
        List<Query> queries = new ArrayList<>();
        for (int number = 0; number < INDEPENDENT_QUERIES; number++) {
            starts.put("a" + number, random.nextDouble(5, 500));
            starts.put("b" + number, random.nextDouble(5, 500));
            queries.add(Query.of("q" + number, "a" + number + "*b" + number, new Bound(0.1, 0)));
        }
        count(broker, INDEPENDENT, queries, new Walk(starts));
    }

    private void count(Broker broker, String workload, List<Query> queries, Walk walk)
            throws IOException, InterruptedException, ExecutionException {
        Config base =
                Broker.config(broker.address(), workload, queries, "kafka.partitions=16", "results.repeat-after=1h");
        Broker.fill(base, walk.ticks(ticks));
        Map<String, List<Object>> rows = new LinkedHashMap<>();
        for (int parallelism : parallelisms) {
            long startedAt = System.nanoTime();
            Config config = Broker.withOptions(base, options(parallelism));
            try (Run run = new Run(config, env -> {
                Topology.build(env, config, false);
                Traffic.tap(env);
            })) {
                run.awaitRest(ticks);
                Map<String, Long> state = largestStates(run.stop());
                for (Traffic.Operator operator : Traffic.operators()) {
                    String cell = add(workload, parallelism, operator, state.getOrDefault(operator.uid(), 0L));
                    rows.computeIfAbsent(operator.name(), name -> new ArrayList<>(List.of("`" + name + "`")))
                            .add(cell);
                }
            }
            System.err.printf(
                    "%s at parallelism %d took %.0f s.%n",
                    workload, parallelism, (double) (System.nanoTime() - startedAt) / 1e9);
        }
        MarkdownTable table = new MarkdownTable(
                Stream.concat(Stream.of("Operator"), parallelisms.stream().map(each -> "At " + each))
                        .toArray(String[]::new));
        rows.values().forEach(cells -> table.row(cells.toArray()));
        System.out.println("`" + workload
                + "`: the busiest subtask's data + control records, and the largest state in bytes.\n\n" + table);
    }

    /** One process holds all slots, so it needs the memory of several TaskManagers. */
    private static Map<String, String> options(int parallelism) {
        return Map.of(
                "parallelism.default",
                Integer.toString(parallelism),
                "taskmanager.memory.network.min",
                "256m",
                "taskmanager.memory.network.max",
                "256m",
                "taskmanager.memory.managed.size",
                128 * parallelism + "m");
    }

    /** Adds an operator's entry, and returns its cell of the table. */
    private String add(String workload, int parallelism, Traffic.Operator operator, long stateBytes) {
        Traffic.Load busiest = Collections.max(operator.subtasks(), Comparator.comparingLong(Traffic.Load::total));
        json.addObject()
                .put("workload", workload)
                .put("parallelism", parallelism)
                .put("operator", operator.name())
                .put("busiestRecordsIn", busiest.total())
                .put("busiestStateBytes", stateBytes)
                .put("ofWhichControl", busiest.control().sum());
        return String.format(
                Locale.ROOT,
                "%,d + %,d; %,d B",
                busiest.data().sum(),
                busiest.control().sum(),
                stateBytes);
    }

    /** By operator id, the most bytes that one subtask has in a savepoint. */
    private static Map<String, Long> largestStates(String savepoint) throws IOException {
        Path metadata = Path.of(new org.apache.flink.core.fs.Path(savepoint).getPath(), "_metadata");
        Map<String, Long> largest = new HashMap<>();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(metadata)))) {
            for (OperatorState operator : Checkpoints.loadCheckpointMetadata(
                            in, ScaleOutBenchmark.class.getClassLoader(), savepoint)
                    .getOperatorStates()) {
                for (OperatorSubtaskState subtask : operator.getStates()) {
                    largest.merge(operator.getOperatorUid().orElseThrow(), subtask.getStateSize(), Math::max);
                }
            }
        }
        return largest;
    }
}
