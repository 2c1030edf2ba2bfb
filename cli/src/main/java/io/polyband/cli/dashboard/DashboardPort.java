package io.polyband.cli.dashboard;

import io.polyband.config.Config;
import io.polyband.config.yaml.ConfigText;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of each command that serves the dashboard: a picocli mixin. */
public final class DashboardPort {
    @Option(
            names = "--port",
            paramLabel = "P",
            description =
                    "The dashboard's port (default: " + Dashboard.DEFAULT_PORT + ", or a free one if that is taken).")
    @Nullable
    Integer port;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "The dashboard's address (default: 127.0.0.1). Any other, such as 0.0.0.0, needs a token.")
    InetAddress listen = InetAddress.getLoopbackAddress();

    @Option(
            names = "--token-file",
            paramLabel = "F",
            description = "Holds the token that every request must show (default: the variable POLYBAND_TOKEN).")
    @Nullable
    Path tokenFile;

    /** Checks the flags, before anything is started. */
    public Access access() {
        String token = tokenFile == null ? System.getenv("POLYBAND_TOKEN") : ConfigText.of(tokenFile);
        return new Access(listen, token == null ? null : token.strip());
    }

    /** Starts the dashboard, and prints its address. */
    public Dashboard serve(Config config, Access access, PrintWriter out) {
        Dashboard dashboard = Dashboard.start(config, port, access);
        out.println("Dashboard: " + dashboard.address());
        out.flush();
        return dashboard;
    }
}
