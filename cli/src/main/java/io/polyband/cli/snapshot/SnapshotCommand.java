package io.polyband.cli.snapshot;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.audit.TopicReader;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.shell.TextTable;
import io.polyband.cli.shell.TimeFlag;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.feed.Json;
import io.polyband.topic.BrokerException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband snapshot}. */
@Command(
        name = "snapshot",
        description = "Prints every query's result as of one time, as CSV.",
        footer = {
            "",
            "Example:",
            "  polyband snapshot examples/portfolio.yaml --at 2025-02-13T16:00:00-05:00 > book.csv"
        })
public final class SnapshotCommand implements Callable<Integer> {
    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(
            names = "--at",
            paramLabel = "T",
            description = "The time, in epoch milliseconds or ISO 8601 (default: as far as the job has come).")
    @Nullable
    String at;

    @Option(names = "--json", description = "Prints the records, one a line, with that time as asOf.")
    boolean json;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        Long time = at == null ? null : TimeFlag.parse("--at", at);
        Config config = broker.connect(arguments.read());
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try (TopicReader reader = new TopicReader(config.kafka(), err)) {
            Snapshot snapshot =
                    new SnapshotReader(config, reader, warning -> err.println("warning: " + warning)).read(time);
            if (json) {
                snapshot.entries()
                        .forEach(entry ->
                                out.println(((ObjectNode) Json.tree(entry.record())).put("asOf", snapshot.ts())));
            } else {
                SnapshotCsv.write(snapshot, out);
            }
            if (out.checkError()) {
                throw new RunFailure("cannot write the snapshot to standard output");
            }
            long ok = snapshot.entries().stream()
                    .filter(entry -> entry.result().status() == Result.Status.OK)
                    .count();
            err.println("As of " + Terminal.time(snapshot.ts()) + ", " + TextTable.count(ok) + " of "
                    + TextTable.count(snapshot.entries().size()) + " results are ok.");
            return ExitCode.OK;
        } catch (KafkaException e) {
            throw new BrokerException(config.kafka(), e);
        }
    }
}
