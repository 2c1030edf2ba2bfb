package io.polyband.cli.dashboard;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.Stop;
import io.polyband.config.Config;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code polyband dashboard}. */
@Command(
        name = "dashboard",
        description = "Serves the dashboard of a job that runs elsewhere, until Ctrl-C.",
        footer = {"", "Example:", "  polyband dashboard examples/portfolio.yaml --port 8080"})
public final class DashboardCommand implements Runnable {
    private static final Duration CHECK_EVERY = Duration.ofSeconds(3);

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Mixin
    DashboardPort port = new DashboardPort();

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        Access access = port.access();
        Config config = broker.connect(ConfigArguments.withTablesIfPresent(arguments.read(), err));
        try (Stop stop = new Stop();
                Dashboard dashboard =
                        port.serve(config, access, spec.commandLine().getOut())) {
            String told = null;
            while (!stop.comesWithin(CHECK_EVERY)) {
                String gap = dashboard.gap();
                if (!Objects.equals(gap, told)) {
                    err.println(gap == null ? "The dashboard is up to date." : gap);
                    told = gap;
                }
            }
        }
    }
}
