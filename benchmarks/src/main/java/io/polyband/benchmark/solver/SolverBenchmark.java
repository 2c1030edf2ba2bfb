package io.polyband.benchmark.solver;

import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.Hardware;
import io.polyband.benchmark.report.MarkdownTable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the JMH timings and prints their tables. */
@Command(name = "solver", description = "Times the solvers with JMH, on simulated portfolios. Needs no data.")
public final class SolverBenchmark implements Callable<Integer> {
    /** Accepted so that every benchmark takes the same command line. */
    @Mixin
    DataOption data = new DataOption();

    @Option(names = "--iterations", paramLabel = "N", description = "Measured seconds for each case (default 8).")
    int iterations = 8;

    @Override
    public Integer call() throws RunnerException {
        System.out.println("Measured on " + Hardware.describe() + ". Errors are 99.9% confidence intervals.\n");
        System.out.println(oneQuery(run(OneQueryTiming.class, TimeUnit.MICROSECONDS)));
        System.out.println(manyQueries(run(ManyQueriesTiming.class, TimeUnit.MILLISECONDS)));
        return 0;
    }

    private static MarkdownTable oneQuery(Collection<RunResult> results) {
        MarkdownTable table = new MarkdownTable("Items", "`builtin`, µs", "`joptimizer`, µs", "Times as fast");
        for (String items : sizes(results, "items")) {
            Result<?> builtin = find(results, "builtin", "items", items);
            Result<?> general = find(results, "joptimizer", "items", items);
            table.row(items, text(builtin, 2), text(general, 0), Math.round(general.getScore() / builtin.getScore()));
        }
        return table;
    }

    private static MarkdownTable manyQueries(Collection<RunResult> results) {
        MarkdownTable table = new MarkdownTable("Queries", "`dual-dab`, ms", "`aao`, ms", "`joint`, ms");
        for (String queries : sizes(results, "queries")) {
            table.row(
                    Integer.valueOf(queries),
                    text(find(results, "dualDab", "queries", queries), 2),
                    text(find(results, "aao", "queries", queries), 2),
                    text(find(results, "joint", "queries", queries), 2));
        }
        return table;
    }

    private Collection<RunResult> run(Class<?> timing, TimeUnit unit) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(timing.getName())
                .mode(Mode.AverageTime)
                .timeUnit(unit)
                .forks(1)
                .warmupIterations(4)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(iterations)
                .measurementTime(TimeValue.seconds(1))
                .shouldFailOnError(true)
                .build();
        return new Runner(options, OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL)).run();
    }

    private static List<String> sizes(Collection<RunResult> results, String parameter) {
        return results.stream()
                .map(result -> result.getParams().getParam(parameter))
                .distinct()
                .toList();
    }

    private static Result<?> find(Collection<RunResult> results, String method, String parameter, String size) {
        return results.stream()
                .filter(result -> result.getParams().getBenchmark().endsWith("." + method))
                .filter(result -> result.getParams().getParam(parameter).equals(size))
                .findFirst()
                .orElseThrow()
                .getPrimaryResult();
    }

    private static String text(Result<?> result, int places) {
        return MarkdownTable.decimal(result.getScore(), places) + " ± "
                + MarkdownTable.decimal(result.getScoreError(), places);
    }
}
