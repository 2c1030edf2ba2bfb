package io.polyband.cli.run;

import io.polyband.cli.dashboard.Access;
import io.polyband.cli.dashboard.Dashboard;
import io.polyband.cli.dashboard.DashboardPort;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.Servers;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Stop;
import io.polyband.config.Config;
import io.polyband.job.Topology;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband run}. */
@Command(
        name = "run",
        description = "Runs the job on embedded Flink, with an embedded broker unless one is configured.",
        footer = {"", "Example:", "  polyband run examples/portfolio.yaml"})
public final class RunCommand implements Runnable {
    private static final Duration CHECK_EVERY = Duration.ofMillis(200);

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(
            names = "--data-dir",
            paramLabel = "D",
            description = "Where topics and state are kept, to carry on from (default: .polyband/NAME).")
    @Nullable
    Path dataDir;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Mixin
    DashboardPort dashboardPort = new DashboardPort();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        Config config = arguments.readToRun(err);
        Access access = dashboardPort.access();
        try (Stop stop = new Stop();
                DataFolder folder = DataFolder.open(dataDir == null ? Path.of(".polyband", config.name()) : dataDir);
                Servers servers = Servers.start(config, folder, broker.port(), err);
                Dashboard unused = dashboardPort.serve(servers.config(), access, err)) {
            servers.flink().submit(env -> Topology.build(env, servers.config(), false));
            watchOver(servers, stop, err);
            err.println("Stopping.");
            if (servers.flink().isRunning()) {
                servers.flink().stopWithSavepoint();
            }
        }
    }

    private static void watchOver(Servers servers, Stop stop, PrintWriter err) {
        boolean announced = false;
        String lastTrouble = null;
        while (!stop.comesWithin(CHECK_EVERY)) {
            String trouble =
                    servers.flink().checkHealth().map(RunFailure::getMessage).orElse(null);
            if (trouble != null && !Objects.equals(trouble, lastTrouble)) {
                err.println("warning: " + trouble);
            }
            lastTrouble = trouble;
            if (!announced && servers.flink().isRunning()) {
                announced = true;
                err.printf(
                        "The job '%s' is running, with Kafka at %s. Ctrl-C stops it.%n",
                        servers.config().name(), servers.config().kafka().bootstrapServers());
            }
        }
    }
}
