package io.polyband.cli.client;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Stop;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.provision.Topics;
import io.polyband.topic.Topic;
import io.polyband.trace.TraceOptions;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code polyband feed}. */
@Command(
        name = "feed",
        description = "Sends ticks from files to the job, with the times that they have.",
        footer = {"", "Example:", "  polyband feed examples/portfolio.yaml ticks.csv --speed 10x"})
public final class FeedCommand implements Runnable {
    /** The wall-clock time between an item's heartbeats, where the pace is known. */
    private static final Duration PACED_HEARTBEAT = Duration.ofSeconds(10);

    private static final Duration UNPACED_HEARTBEAT = Duration.ofHours(1);

    /** Ticks that start this near to the wall clock are taken to come as they happen. */
    private static final Duration LIVE_WITHIN = Duration.ofMinutes(1);

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Files or folders of ticks, or - for standard input.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--speed",
            paramLabel = "Nx",
            description = "Keeps the ticks' own pace, N times as fast (default: no waiting).")
    @Nullable
    String speed;

    @Option(names = "--filter", description = "Filters here, and sends only what the job's bands call for.")
    boolean filter;

    @Option(
            names = "--heartbeat",
            paramLabel = "TIME",
            description =
                    "With --filter, an item's longest silence in the ticks' time (default: 10s times the speed; 1h for a recording with no speed).")
    @Nullable
    Duration heartbeat;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Mixin
    TraceOptions trace = new TraceOptions();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        Config unconnected = arguments.read();
        Pace pace = Pace.parse(speed);
        if (heartbeat != null && (!filter || heartbeat.isZero())) {
            throw new BadInputException("--heartbeat goes with --filter, and must be above zero");
        }
        try (Feeding feeding = new Feeding(trace.open(files, err), pace)) {
            Config config = broker.connect(unconnected);
            Topics.ensure(config.kafka(), config.name(), Topic.TICKS);
            Tick first = feeding.awaitFirst();
            boolean piped = files.contains(Path.of("-"));
            boolean ended;
            TickSink sink = filter ? TickSink.filtering(config, heartbeat(pace, first)) : TickSink.plain(config);
            try (Stop stop = new Stop();
                    sink) {
                ended = feeding.run(sink, piped, stop);
            }
            err.printf(
                    Locale.ROOT,
                    "Sent %,d records for %,d ticks to %s.%n",
                    sink.sent(),
                    feeding.count(),
                    Topic.TICKS.of(config.name()));
            if (!ended && !piped) {
                throw new RunFailure("stopped before the end of the ticks");
            }
        }
    }

    private Duration heartbeat(Pace pace, @Nullable Tick first) {
        boolean live = first != null && Math.abs(System.currentTimeMillis() - first.ts()) < LIVE_WITHIN.toMillis();
        return heartbeat != null
                ? heartbeat
                : pace.inTicksTime(PACED_HEARTBEAT).orElse(live ? PACED_HEARTBEAT : UNPACED_HEARTBEAT);
    }
}
