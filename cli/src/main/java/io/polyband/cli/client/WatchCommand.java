package io.polyband.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.Stop;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.provision.Topics;
import io.polyband.record.ResultJson;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.PrintWriter;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband watch}. */
@Command(
        name = "watch",
        description = "Prints results as they come, until Ctrl-C.",
        footer = {"", "Example:", "  polyband watch examples/portfolio.yaml --from-start"})
public final class WatchCommand implements Runnable {
    private static final Duration POLL = Duration.ofMillis(200);

    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(names = "--json", description = "Prints the records as they are, one a line.")
    boolean json;

    @Option(names = "--from-start", description = "Begins with the oldest result that the topic holds.")
    boolean fromStart;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        Config config = broker.connect(arguments.read());
        Topics.ensure(config.kafka(), config.name(), Topic.RESULTS);
        String topic = Topic.RESULTS.of(config.name());
        try (Stop stop = new Stop();
                Follower results = fromStart
                        ? Follower.fromStart(config.kafka(), topic)
                        : Follower.fromEnd(config.kafka(), topic, 0)) {
            spec.commandLine().getErr().println("Watching " + topic + ".");
            // checkError flushes, and tells of a reader that has gone away.
            while (!stop.isRequested() && !out.checkError()) {
                for (ConsumerRecord<byte[], byte[]> record : results.poll(POLL)) {
                    ResultJson.read(record.value())
                            .map(result -> json ? new String(record.value(), UTF_8) : Terminal.line(result))
                            .ifPresent(out::println);
                }
            }
        }
    }
}
