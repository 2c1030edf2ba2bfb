package io.polyband.cli.audit;

import io.polyband.audit.Auditor.Window;
import io.polyband.cli.audit.TopicAudit.Outcome;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.OutputFile;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.shell.TimeFlag;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.job.table.TableFiles;
import io.polyband.topic.BrokerException;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code polyband audit}. */
@Command(
        name = "audit",
        description = "Checks a job's published results against all of its ticks, late ones included. Exits with 1 if"
                + " a result was false or an alert was missed.",
        footer = {"", "Example:", "  polyband audit examples/portfolio.yaml --from 2025-02-13T14:30:00Z"})
public final class AuditCommand implements Callable<Integer> {
    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Option(
            names = "--from",
            paramLabel = "T",
            description = "The first time to check, in epoch milliseconds or ISO 8601 (default: the first there is).")
    @Nullable
    String from;

    @Option(
            names = "--to",
            paramLabel = "T",
            description = "The last time to check (default: as far as the job has come).")
    @Nullable
    String to;

    @Option(names = "--results", paramLabel = "F", description = "Writes the corrected history as JSON Lines.")
    @Nullable
    Path historyFile;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        Window asked = window();
        Config config = broker.connect(TableFiles.load(arguments.read(), row -> {}));
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try (AuditReport report = new AuditReport()) {
            Outcome outcome = audit(config, asked, report, err);
            report.write(outcome, out);
            if (out.checkError()) {
                throw new RunFailure("cannot write the report to standard output");
            }
            report.tell(outcome, err);
            return report.isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private Outcome audit(Config config, Window asked, AuditReport report, PrintWriter err) {
        try (TopicReader reader = new TopicReader(config.kafka(), err)) {
            String results = Topic.RESULTS.of(config.name());
            if (reader.partitions(results) == 0) {
                throw new BadInputException("nothing was checked: there is no topic " + results + " at "
                        + config.kafka().bootstrapServers() + ". Has the job run there under this name?");
            }
            try (OutputFile file = OutputFile.create(historyFile, List.of(arguments.file()));
                    TopicAudit audit = new TopicAudit(config, reader, asked, err)) {
                return audit.run(report::add, historyFile == null ? null : new HistoryFile(file));
            }
        } catch (KafkaException e) {
            throw new BrokerException(config.kafka(), e);
        }
    }

    private Window window() {
        Window window = new Window(
                from == null ? Long.MIN_VALUE : TimeFlag.parse("--from", from),
                to == null ? Long.MAX_VALUE : TimeFlag.parse("--to", to));
        if (window.from() > window.to()) {
            throw new BadInputException(
                    "--from, " + Terminal.time(window.from()) + ", is after --to, " + Terminal.time(window.to()));
        }
        return window;
    }
}
