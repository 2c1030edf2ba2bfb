package io.polyband.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.dashboard.Access;
import io.polyband.cli.dashboard.Dashboard;
import io.polyband.cli.dashboard.DashboardPort;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.Servers;
import io.polyband.cli.market.Fleet;
import io.polyband.cli.market.Market;
import io.polyband.cli.shell.Stop;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.view.DemoView;
import io.polyband.cli.view.SimulatedAudience;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.delivery.Totals;
import io.polyband.job.PolybandJob;
import io.polyband.job.Topology;
import io.polyband.record.ResultJson;
import io.polyband.record.Stats;
import io.polyband.topic.Follower;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband demo}. */
@Command(
        name = "demo",
        description =
                "Runs the job on a simulated market and fleet, with embedded Kafka and Flink, and prints its results.",
        footer = {"", "Example:", "  polyband demo --duration 30s"})
public final class DemoCommand implements Callable<Integer> {
    private static final long SEED = 1;
    private static final Duration PACE = Duration.ofMillis(20);
    private static final long SUMMARY_EVERY_MS = 2_000;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Stops this long after the first result (default: at Ctrl-C).")
    @Nullable
    Duration duration;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a key of the demo's configuration.")
    List<String> overrides = new ArrayList<>();

    @Mixin
    DashboardPort dashboardPort = new DashboardPort();

    @Spec
    CommandSpec spec = CommandSpec.create();

    private Totals totals = Totals.ZERO;
    private String address = "";

    @Override
    public Integer call() throws IOException {
        try (SimulatedAudience audience = new SimulatedAudience(SEED)) {
            return run(audience);
        }
    }

    private int run(SimulatedAudience audience) throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        Config config;
        try (InputStream yaml = Objects.requireNonNull(DemoCommand.class.getResourceAsStream("demo.yaml"))) {
            config = ConfigFile.parse(new String(yaml.readAllBytes(), UTF_8) + audience.viewsYaml(), overrides);
        }
        PolybandJob.check(config);
        Access access = dashboardPort.access();
        err.println("Starting Kafka and Flink. All data is simulated. Ctrl-C stops the demo.");
        try (Stop stop = new Stop();
                DataFolder folder = DataFolder.temporary();
                Servers servers = Servers.start(config, folder, 0, err);
                Dashboard dashboard = dashboardPort.serve(
                        servers.config(), access, spec.commandLine().getOut())) {
            address = dashboard.address().toString();
            servers.flink().submit(env -> Topology.build(env, servers.config(), false));
            show(servers, audience, stop, spec.commandLine().getOut());
        }
        return 0;
    }

    private void show(Servers servers, SimulatedAudience audience, Stop stop, PrintWriter out) {
        Config config = servers.config();
        try (TickWriter ticks = new TickWriter(config.kafka(), config.name());
                Follower results = Follower.fromStart(config.kafka(), Topic.RESULTS.of(config.name()));
                DemoView view = new DemoView(config, audience);
                Follower stats = Follower.fromStart(config.kafka(), Topic.STATS.of(config.name()))) {
            while (!servers.flink().isRunning() && !stop.comesWithin(PACE.multipliedBy(5))) {
                servers.flink().checkHealth();
            }
            long summaryAt = System.currentTimeMillis() + SUMMARY_EVERY_MS;
            long endAt = Long.MAX_VALUE;
            Market market = new Market(SEED, System.currentTimeMillis());
            Fleet fleet = new Fleet(SEED, System.currentTimeMillis());
            // checkError flushes, and tells of a reader that has gone away.
            for (long now = 0; now < endAt && !out.checkError() && !stop.comesWithin(PACE); ) {
                now = System.currentTimeMillis();
                market.runUntil(now, ticks::send);
                fleet.runUntil(now, ticks::send);
                for (var record : results.poll(Duration.ZERO)) {
                    ResultJson.read(record.value()).map(Terminal::line).ifPresent(out::println);
                    endAt = duration == null ? endAt : Math.min(endAt, now + duration.toMillis());
                }
                view.advance(now, out);
                stats.poll(Duration.ZERO)
                        .forEach(record -> Stats.read(record.value()).ifPresent(read -> totals = read.totals()));
                if (now >= summaryAt) {
                    summaryAt = now + SUMMARY_EVERY_MS;
                    servers.flink().checkHealth();
                    summarise(out);
                }
            }
            summarise(out);
        }
    }

    private void summarise(PrintWriter out) {
        if (totals.usedTicks() > 0) {
            out.printf(
                    Locale.ROOT,
                    "-- %,d ticks, %,d forwarded: %.1f%% saved. Dashboard: %s%n",
                    totals.usedTicks(),
                    totals.refreshes() + totals.notices(),
                    100 * totals.savedShare(),
                    address);
            out.flush();
        }
    }
}
