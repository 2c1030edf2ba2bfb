package io.polyband.benchmark;

import io.polyband.benchmark.paper.PaperBenchmark;
import io.polyband.benchmark.scaleout.ScaleOutBenchmark;
import io.polyband.benchmark.soak.Soak;
import io.polyband.benchmark.solver.SolverBenchmark;
import io.polyband.benchmark.speed.BookBenchmark;
import io.polyband.benchmark.speed.FleetBenchmark;
import io.polyband.benchmark.speed.LatencyBenchmark;
import io.polyband.benchmark.speed.RestartBenchmark;
import io.polyband.benchmark.speed.ScaleBenchmark;
import io.polyband.benchmark.speed.ThroughputBenchmark;
import io.polyband.benchmark.view.JoinBenchmark;
import io.polyband.benchmark.view.ViewsBenchmark;
import io.polyband.benchmark.wire.GatewayBenchmark;
import io.polyband.benchmark.wire.WireBenchmark;
import io.polyband.input.BadInputException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ScopeType;

/** Runs the benchmark named on the command line. Tables go to standard output, progress to standard error. */
@Command(
        name = "benchmarks/run",
        description = "Runs one benchmark and prints its tables in Markdown.",
        synopsisSubcommandLabel = "NAME",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            PaperBenchmark.class,
            SolverBenchmark.class,
            ThroughputBenchmark.class,
            LatencyBenchmark.class,
            RestartBenchmark.class,
            ScaleBenchmark.class,
            FleetBenchmark.class,
            BookBenchmark.class,
            ScaleOutBenchmark.class,
            WireBenchmark.class,
            GatewayBenchmark.class,
            ViewsBenchmark.class,
            JoinBenchmark.class,
            Soak.class,
            HelpCommand.class,
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) {
        CommandLine commandLine = new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof BadInputException) {
                        command.getErr().println(failure.getMessage());
                        return ExitCode.USAGE;
                    }
                    throw failure;
                });
        System.exit(commandLine.execute(args));
    }
}
