package io.polyband.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.filter.Filter;
import io.polyband.input.BadInputException;
import io.polyband.time.Durations;
import io.polyband.trace.TickReader;
import io.polyband.trace.TraceOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband replay}. */
@Command(
        name = "replay",
        description = "Runs recorded ticks, checks every result against the true value, and prints a summary.",
        footer = {"", "Example:", "  polyband replay examples/portfolio.yaml --ticks ticks.csv --results results.jsonl"
        })
public final class ReplayCommand implements Callable<Integer> {
    private static final int ITEMS_NAMED = 10;

    enum Engine {
        LOCAL,
        FLINK
    }

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(
            names = "--ticks",
            required = true,
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files or folders of ticks, or - for standard input.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--engine",
            paramLabel = "local|flink",
            description =
                    "One thread, the same in every run (the default); or the real job on embedded Kafka and Flink.")
    Engine engine = Engine.LOCAL;

    @Option(
            names = "--delay",
            paramLabel = "TIME|never",
            description = "For the local engine, the event time that a band takes to reach its source (default: 0).")
    @Nullable
    String delay;

    @Option(names = "--results", paramLabel = "F", description = "Writes the results as JSON Lines.")
    @Nullable
    Path resultsFile;

    @Option(
            names = "--messages",
            paramLabel = "F",
            description = "Writes every message between sources and coordinator.")
    @Nullable
    Path messagesFile;

    @Option(names = "--summary", paramLabel = "F", description = "Writes the summary.")
    @Nullable
    Path summaryFile;

    @Mixin
    TraceOptions trace = new TraceOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        Config config = arguments.readToRun(err);
        if (config.queries().isEmpty()) {
            throw new BadInputException("the configuration has no queries to replay");
        }
        long delayMillis = delayMillis();
        List<Path> inUse = new ArrayList<>(files);
        inUse.add(arguments.file());
        try (TickReader ticks = trace.openSorted(files, err);
                OutputFile results = create(resultsFile, inUse);
                OutputFile messages = create(messagesFile, inUse);
                OutputFile summaries = create(summaryFile, inUse)) {
            Recorder recorder = new Recorder(results, messages);
            Summary summary = engine == Engine.LOCAL
                    ? new LocalEngine(config, delayMillis, recorder).replay(ticks)
                    : new FlinkEngine(recorder, err).replay(config, ticks);
            summaries.writeLine(() -> summary.toJson().getBytes(UTF_8));
            spec.commandLine().getOut().println(summary.toJson());
            warnOfSilentItems(config, recorder, err);
            if (summary.audit().violations() > 0) {
                throw new RunFailure("a result was false: " + summary.audit().firstViolation());
            }
        }
        return 0;
    }

    private long delayMillis() {
        if (delay == null) {
            return 0;
        }
        if (engine != Engine.LOCAL) {
            throw new BadInputException("--delay is for the local engine; the real job has the delay that it has");
        }
        try {
            return delay.equals("never") ? Filter.NEVER : Durations.parse(delay).toMillis();
        } catch (BadInputException e) {
            throw e.at("--delay");
        }
    }

    private static OutputFile create(@Nullable Path file, List<Path> inUse) {
        OutputFile output = OutputFile.create(file, inUse);
        if (file != null) {
            inUse.add(file);
        }
        return output;
    }

    private static void warnOfSilentItems(Config config, Recorder recorder, PrintWriter err) {
        List<String> silent = config.queries().stream()
                .flatMap(query -> query.compile().items().stream())
                .filter(item -> !recorder.hasHeardOf(item))
                .distinct()
                .limit(ITEMS_NAMED)
                .toList();
        if (!silent.isEmpty()) {
            err.println(Terminal.safe(
                    "warning: queries stay unknown, because there is no tick for " + String.join(", ", silent)));
        }
    }
}
