package io.polyband.cli.gateway;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.Stop;
import io.polyband.config.Config;
import io.polyband.config.GatewaySettings;
import io.polyband.device.DeviceNames;
import io.polyband.input.BadInputException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband gateway}. */
@Command(
        name = "gateway",
        description = "Stands between devices, which speak HTTP or MQTT, and the job's topics.",
        footer = {
            "",
            "Example:",
            "  polyband gateway examples/devices.yaml --set gateway.mqtt.url=mqtt://127.0.0.1:1883"
        })
public final class GatewayCommand implements Runnable {
    private static final Duration CHECK_EVERY = Duration.ofMillis(100);

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(names = "--token", paramLabel = "DEVICE", description = "Prints this device's token for HTTP, and ends.")
    @Nullable
    String device;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Config config = arguments.read();
        GatewaySettings settings = arguments.readGateway();
        if (device != null) {
            spec.commandLine().getOut().println(token(config.name(), settings.http(), device));
            return;
        }
        PrintWriter err = spec.commandLine().getErr();
        GatewaySettings.Http http = settings.http();
        if (http != null && http.tls() == null && !http.listen().getAddress().isLoopbackAddress()) {
            err.println("warning: tokens cross the network in the clear, unless a proxy in front adds TLS");
        }
        try (Stop stop = new Stop();
                Gateway gateway = Gateway.start(broker.connect(config), settings)) {
            gateway.address()
                    .ifPresent(address -> err.printf("Devices can post to %s/%s/DEVICE.%n", address, config.name()));
            err.printf("The gateway of '%s' is running. Ctrl-C stops it.%n", config.name());
            for (int shares = 0; !stop.comesWithin(CHECK_EVERY); ) {
                int now = gateway.connectedShares();
                if (now != shares && settings.mqtt() != null) {
                    shares = now;
                    err.printf(
                            Locale.ROOT,
                            "Reading %d of %d shares of %s from %s.%n",
                            shares,
                            settings.mqtt().shares(),
                            DeviceNames.up(config.name(), "+"),
                            settings.mqtt().broker());
                }
            }
            err.printf(
                    Locale.ROOT, "Stopping. Took %,d messages, and refused %,d.%n", gateway.taken(), gateway.refused());
        }
    }

    private static String token(String job, GatewaySettings.@Nullable Http http, String device) {
        if (http == null || http.secrets().isEmpty()) {
            throw new BadInputException("tokens are made from gateway.http.secret, which is not set");
        }
        if (http.revoked().contains(device)) {
            throw new BadInputException("'" + device + "' is in gateway.http.revoked");
        }
        return new Tokens(job, http).issue(DeviceNames.requireDevice(device));
    }
}
