package io.polyband.benchmark.view;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.cli.view.Recordings;
import io.polyband.config.ConfigFile;
import io.polyband.config.view.ViewSettings;
import io.polyband.job.view.ViewParts;
import io.polyband.trace.TraceOptions;
import io.polyband.view.local.ViewSpec;
import io.polyband.view.policy.LookupPolicy;
import io.polyband.view.replay.Recording;
import io.polyband.view.replay.Replay;
import io.polyband.view.replay.Simulations;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Replays every policy on recorded and simulated workloads, preloaded, and prints how accurate each was. */
@Command(name = "views", description = "Compares the view policies' accuracy, on recorded and simulated workloads.")
public final class ViewsBenchmark implements Callable<Integer> {
    private static final List<String> POLICIES = List.of("random", "lru", "wbm", "impact");
    private static final int SEEDS = 5;

    @Mixin
    DataOption data = new DataOption();

    /** A view, and the recordings whose scores are averaged. */
    private record Workload(String name, ViewSpec spec, List<Recording> recordings) {
        Workload with(int budget, OptionalDouble accuracy) {
            return new Workload(name, spec.spending(budget, accuracy), recordings);
        }

        Workload with(int budget) {
            return with(budget, OptionalDouble.empty());
        }

        List<Replay.Summary> run(Function<Recording, LookupPolicy> policy) {
            return run(policy, false);
        }

        List<Replay.Summary> run(Function<Recording, LookupPolicy> policy, boolean changeTimes) {
            return recordings.stream()
                    .map(recording -> new Replay(spec, policy.apply(recording), recording)
                            .withChangeTimes(changeTimes)
                            .run(true, (answer, lookups) -> {}))
                    .toList();
        }
    }

    @Override
    public Integer call() {
        Workload followers = recorded("followers", "mentions.csv.gz", "followers.csv.gz");
        Workload bikes = recorded("bikes", "bike-trips.csv.gz", "bikes-available.csv.gz");
        Workload normal = simulated("normal rates", "", Simulations::normalRates);
        Workload shifting = simulated("rates change midway", "", Simulations::shiftingRates);
        Workload drifting =
                simulated("drift near a threshold", ", where: value > " + Simulations.THRESHOLD, Simulations::drifting);

        System.out.println(
                "Measured on " + Hardware.describe() + ". Simulated rows are means of " + SEEDS + " seeds.\n");
        printPolicies(List.of(
                followers.with(3), followers.with(10), bikes, normal.with(10), shifting.with(10), drifting.with(5)));
        printSchedules(List.of(
                simulated("fixed periods", "", seed -> Simulations.scheduled(seed, 300, 0, 1)),
                simulated("fixed periods, 900 slides", "", seed -> Simulations.scheduled(seed, 900, 0, 1)),
                simulated("jitter of half a slide", "", seed -> Simulations.scheduled(seed, 300, 0.5, 1)),
                simulated("half regular, half random", "", seed -> Simulations.scheduled(seed, 300, 0, 0.5)),
                normal));
        printTargets(List.of(
                followers.with(30, OptionalDouble.of(0.75)),
                followers.with(50, OptionalDouble.of(0.9)),
                bikes.with(30, OptionalDouble.of(0.9)),
                normal.with(30, OptionalDouble.of(0.8)),
                shifting.with(30, OptionalDouble.of(0.8)),
                drifting.with(30, OptionalDouble.of(0.97))));
        return 0;
    }

    private static void printPolicies(List<Workload> workloads) {
        MarkdownTable accuracy =
                new MarkdownTable("Workload", "Budget", "`random`", "`lru`", "`wbm`", "`impact`", "Knowing the future");
        MarkdownTable bias =
                new MarkdownTable("Estimated less true accuracy", "Budget", "`random`", "`lru`", "`wbm`", "`impact`");
        for (Workload workload : workloads) {
            List<Object> accuracies =
                    new ArrayList<>(List.of(workload.name(), workload.spec().budget()));
            List<Object> biases = new ArrayList<>(accuracies);
            for (String policy : POLICIES) {
                List<Replay.Summary> runs = workload.run(recording -> LookupPolicy.named(policy));
                accuracies.add(mean(runs, Replay.Summary::accuracy, 3));
                biases.add(mean(runs, run -> run.estimatedAccuracy() - run.accuracy(), 3));
            }
            accuracies.add(mean(
                    workload.run(recording -> Replay.clairvoyant(workload.spec(), recording)),
                    Replay.Summary::accuracy,
                    3));
            accuracy.row(accuracies.toArray());
            bias.row(biases.toArray());
        }
        System.out.println(accuracy);
        System.out.println(bias);
    }

    private static void printSchedules(List<Workload> workloads) {
        MarkdownTable accuracy = new MarkdownTable(
                "Workload",
                "`random`",
                "`lru`",
                "`wbm`",
                "`impact`",
                "`wbm`, told",
                "`impact`, told",
                "WBM, known intervals",
                "Knowing the future");
        MarkdownTable bias = new MarkdownTable(
                "Estimated less true accuracy",
                "`random`",
                "`lru`",
                "`wbm`",
                "`impact`",
                "`wbm`, told",
                "`impact`, told");
        for (Workload any : workloads) {
            Workload workload = any.with(10);
            List<List<Replay.Summary>> runs = new ArrayList<>();
            POLICIES.forEach(policy -> runs.add(workload.run(recording -> LookupPolicy.named(policy))));
            List.of("wbm", "impact")
                    .forEach(policy -> runs.add(workload.run(recording -> LookupPolicy.named(policy), true)));
            bias.row(row(workload, runs, run -> run.estimatedAccuracy() - run.accuracy()));
            runs.add(workload.run(recording -> Replay.knowingIntervals(workload.spec(), recording)));
            runs.add(workload.run(recording -> Replay.clairvoyant(workload.spec(), recording)));
            accuracy.row(row(workload, runs, Replay.Summary::accuracy));
        }
        System.out.println(accuracy);
        System.out.println(bias);
    }

    private static Object[] row(
            Workload workload, List<List<Replay.Summary>> runs, ToDoubleFunction<Replay.Summary> figure) {
        return Stream.concat(Stream.of(workload.name()), runs.stream().map(seeds -> mean(seeds, figure, 3)))
                .toArray();
    }

    private static void printTargets(List<Workload> workloads) {
        MarkdownTable table = new MarkdownTable("Workload", "Target", "Accuracy", "Budget", "Look-ups an evaluation");
        for (Workload workload : workloads) {
            List<Replay.Summary> runs = workload.run(recording -> LookupPolicy.named("impact"));
            table.row(
                    workload.name(),
                    MarkdownTable.decimal(workload.spec().accuracy().orElseThrow(), 2),
                    mean(runs, Replay.Summary::accuracy, 3),
                    workload.spec().budget(),
                    mean(runs, run -> (double) run.lookups() / run.evaluations(), 1));
        }
        System.out.println(table);
    }

    private Workload recorded(String name, String events, String background) {
        ViewSettings view =
                ConfigFile.read(data.workload(name), List.of()).views().get(0);
        PrintWriter err = new PrintWriter(System.err, true, Charset.defaultCharset());
        Recording recording =
                Recordings.read(new TraceOptions(), List.of(data.trace(events)), List.of(data.trace(background)), err);
        return new Workload(name, ViewParts.spec(view, List.of(Recording.FIELD)), List.of(recording));
    }

    private static Workload simulated(String name, String moreKeys, LongFunction<Recording> simulation) {
        String yaml = "views: [{id: simulated, window: {size: 4m, slide: 1m}" + moreKeys + "}]";
        return new Workload(
                "simulated: " + name,
                ViewParts.spec(ConfigFile.parse(yaml, List.of()).views().get(0), List.of(Recording.FIELD)),
                LongStream.rangeClosed(1, SEEDS).mapToObj(simulation).toList());
    }

    private static String mean(List<Replay.Summary> runs, ToDoubleFunction<Replay.Summary> figure, int places) {
        return MarkdownTable.decimal(runs.stream().mapToDouble(figure).average().orElseThrow(), places);
    }
}
