package io.polyband.cli.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.filter.Filter;
import io.polyband.input.BadInputException;
import io.polyband.lane.Lanes;
import io.polyband.trace.SpooledTicks;
import io.polyband.trace.TickReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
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

    enum Engine {
        LOCAL,
        FLINK
    }

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Mixin
    TickInput input = new TickInput();

    @Option(
            names = "--engine",
            paramLabel = "local|flink",
            description =
                    "One thread, the same in every run (the default); or the real job on embedded Kafka and Flink.")
    Engine engine = Engine.LOCAL;

    @Mixin
    DelayOption delay = new DelayOption();

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Splits coordinator and solver as a job of this parallelism does (default: 1).")
    @Nullable
    Integer shards;

    @Option(
            names = "--heartbeat",
            paramLabel = "TIME",
            description = "Counts, as notices, the heartbeats of sources that are never silent for longer.")
    @Nullable
    Duration heartbeat;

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

    @Option(
            names = "--summaries",
            paramLabel = "F",
            description = "Writes the figures of each whole period as JSON Lines.")
    @Nullable
    Path periodsFile;

    @Mixin
    TableOption tables = new TableOption();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        Config config = ConfigArguments.toRun(tables.apply(arguments.read()), err);
        if (config.queries().isEmpty()) {
            throw new BadInputException("the configuration has no queries to replay");
        }
        Trial.Setup setup = setup();
        List<Path> inUse = new ArrayList<>(input.files());
        inUse.add(arguments.file());
        inUse.addAll(TableOption.filesOf(config));
        try (SpooledTicks ticks = input.open(config, err);
                OutputFile results = create(resultsFile, inUse);
                OutputFile messages = create(messagesFile, inUse);
                OutputFile periods = create(periodsFile, inUse);
                OutputFile summaries = create(summaryFile, inUse)) {
            Recorder recorder = new Recorder(results, messages, periods, setup.heartbeat());
            Summary summary = engine == Engine.LOCAL
                    ? replayLocally(config, setup, recorder, ticks)
                    : new FlinkEngine(recorder, err).replay(config, ticks);
            summaries.writeLine(() -> summary.toJson().toString().getBytes(UTF_8));
            spec.commandLine().getOut().println(summary.toJson());
            warnOfSilentItems(config, recorder, ticks, err);
            if (summary.audit().violations() > 0) {
                throw new RunFailure("a result was false: " + summary.audit().firstViolation());
            }
        }
        return 0;
    }

    private static Summary replayLocally(Config config, Trial.Setup setup, Recorder recorder, TickReader ticks) {
        HeapNeed.check(config.queries(), List.of(config.bands().policy()));
        Trial trial = new Trial(config, setup, recorder);
        trial.replay(ticks, Long.MAX_VALUE);
        return trial.summary();
    }

    private Trial.Setup setup() {
        requireLocal(delay.isGiven(), "--delay", "the real job has the delay that it has");
        requireLocal(shards != null, "--shards", "the real job has as many as flink.parallelism.default says");
        requireLocal(heartbeat != null, "--heartbeat", "the real job is fed every tick, by sources that do not filter");
        if (shards != null && (shards < 1 || shards > Lanes.DEFAULT.count())) {
            throw new BadInputException("--shards must be from 1 to " + Lanes.DEFAULT.count());
        }
        if (heartbeat != null && heartbeat.isZero()) {
            throw new BadInputException("--heartbeat must be above zero");
        }
        return new Trial.Setup(
                delay.millis(), shards == null ? 1 : shards, heartbeat == null ? Filter.NEVER : heartbeat.toMillis());
    }

    private void requireLocal(boolean given, String flag, String reason) {
        if (given && engine != Engine.LOCAL) {
            throw new BadInputException(flag + " is for the local engine; " + reason);
        }
    }

    private static OutputFile create(@Nullable Path file, List<Path> inUse) {
        OutputFile output = OutputFile.create(file, inUse);
        if (file != null) {
            inUse.add(file);
        }
        return output;
    }

    private static void warnOfSilentItems(Config config, Recorder recorder, SpooledTicks ticks, PrintWriter err) {
        config.queries().stream()
                .filter(query -> query.isFamily() && !recorder.hasHeardFrom(query))
                .forEach(family ->
                        err.println(Terminal.safe("warning: the family '" + family.id() + "' never had an instance")));
        SilentItems.in(config.queries(), recorder::hasHeardOf, ticks)
                .ifPresent(warning -> err.println(Terminal.safe("warning: " + warning)));
    }
}
