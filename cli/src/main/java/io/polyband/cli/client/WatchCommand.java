package io.polyband.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Stop;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.provision.Topics;
import io.polyband.record.AlertJson;
import io.polyband.record.ResultJson;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description =
                    "Follows another of the job's topics, by the last part of its name, such as alerts or dead-letters.")
    String suffix = "results";

    @Option(names = "--from-start", description = "Begins with the oldest record that the topic holds.")
    boolean fromStart;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        Config written = arguments.read();
        Topic chosen = chosen(written.name());
        Config config = broker.connect(written);
        String topic = chosen.of(config.name());
        if (chosen == Topic.RESULTS || chosen == Topic.ALERTS) {
            Topics.ensure(config.kafka(), config.name(), chosen);
        }
        if (chosen != Topic.RESULTS && !Topics.exists(config.kafka(), config.name(), chosen)) {
            throw new RunFailure("there is no topic " + topic + ". Has the job run under this name?");
        }
        try (Stop stop = new Stop();
                Follower results = fromStart
                        ? Follower.fromStart(config.kafka(), topic)
                        : Follower.fromEnd(config.kafka(), topic, 0)) {
            spec.commandLine().getErr().println("Watching " + topic + ".");
            // checkError flushes, and tells of a reader that has gone away.
            while (!stop.isRequested() && !out.checkError()) {
                for (ConsumerRecord<byte[], byte[]> record : results.poll(POLL)) {
                    Optional.ofNullable(record.value())
                            .flatMap(value -> line(chosen, value))
                            .ifPresent(out::println);
                }
            }
        }
    }

    private Topic chosen(String job) {
        Map<String, Topic> known = new TreeMap<>();
        EnumSet.complementOf(EnumSet.of(Topic.MESSAGES))
                .forEach(topic -> known.put(topic.of(job).substring(job.length() + 1), topic));
        return Optional.ofNullable(known.get(suffix))
                .orElseThrow(() -> new BadInputException(
                        "--topic: '" + Terminal.safe(suffix) + "' is not one of " + String.join(", ", known.keySet())));
    }

    private Optional<String> line(Topic topic, byte[] record) {
        String text = new String(record, UTF_8);
        return switch (topic) {
            case RESULTS, LATEST -> ResultJson.read(record).map(result -> json ? text : Terminal.line(result));
            case ALERTS ->
                AlertJson.read(record)
                        .map(change -> json
                                ? text
                                : Terminal.time(change.path("ts").asLong()) + "  "
                                        + Terminal.safe(AlertJson.describe(change)));
            default -> Optional.of(json ? text : Terminal.safe(text));
        };
    }
}
