package io.polyband.cli.client;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.provision.Topics;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code polyband topics}. */
@Command(
        name = "topics",
        description = "Creates the job's topics, or checks those that exist.",
        footer = {"", "Example:", "  polyband topics examples/portfolio.yaml --set kafka.bootstrap-servers=broker:9092"
        })
public final class TopicsCommand implements Runnable {
    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        for (Topics.Outcome outcome : Topics.ensure(broker.connect(arguments.read()))) {
            spec.commandLine()
                    .getOut()
                    .printf("%-9s%s%n", outcome.presence().name().toLowerCase(Locale.ROOT), outcome.topic());
            outcome.warnings().forEach(warning -> spec.commandLine().getErr().println("warning: " + warning));
        }
    }
}
