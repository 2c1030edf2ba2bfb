package io.polyband.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.audit.AuditCommand;
import io.polyband.cli.client.FeedCommand;
import io.polyband.cli.client.QueryCommand;
import io.polyband.cli.client.TableCommand;
import io.polyband.cli.client.TopicsCommand;
import io.polyband.cli.client.WatchCommand;
import io.polyband.cli.dashboard.DashboardCommand;
import io.polyband.cli.gateway.GatewayCommand;
import io.polyband.cli.items.ItemsCommand;
import io.polyband.cli.market.SimulateCommand;
import io.polyband.cli.replay.ReplayCommand;
import io.polyband.cli.run.DemoCommand;
import io.polyband.cli.run.RunCommand;
import io.polyband.cli.shell.RunFailure;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.snapshot.SnapshotCommand;
import io.polyband.cli.study.CompareCommand;
import io.polyband.cli.study.ExplainCommand;
import io.polyband.cli.study.SolveCommand;
import io.polyband.cli.view.ReplayViewCommand;
import io.polyband.input.BadInputException;
import io.polyband.schema.RegistryException;
import io.polyband.time.Durations;
import io.polyband.topic.BrokerException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code polyband} command. Its exit status is 0 when done, 1 after a failure, and 2 for bad usage or input. */
@Command(
        name = "polyband",
        description = "Keeps formulas over fast-changing values within a stated error, on a few percent of the ticks.",
        footer = {"", "Example:", "  polyband demo --duration 30s"},
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = true,
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            TopicsCommand.class,
            FeedCommand.class,
            GatewayCommand.class,
            WatchCommand.class,
            SnapshotCommand.class,
            ItemsCommand.class,
            QueryCommand.class,
            TableCommand.class,
            DashboardCommand.class,
            AuditCommand.class,
            ReplayCommand.class,
            ReplayViewCommand.class,
            CompareCommand.class,
            ExplainCommand.class,
            SolveCommand.class,
            SimulateCommand.class,
            HelpCommand.class
        })
public final class Main {

    private Main() {}

    public static void main(String[] args) {
        // Not System.out, which hides a closed pipe.
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        System.exit(run(out, new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Runs one command in this process, and returns its exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        try {
            return new CommandLine(new Main())
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .registerConverter(Duration.class, Main::duration)
                    .setParameterExceptionHandler((mistake, given) -> reportUsage(mistake))
                    .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
                    .execute(args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int reportUsage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        command.getErr().println("polyband: " + Terminal.safe(String.valueOf(mistake.getMessage())));
        UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
        command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int report(Exception failure, PrintWriter err) {
        boolean explained = failure instanceof BadInputException
                || failure instanceof RunFailure
                || failure instanceof BrokerException
                || failure instanceof RegistryException;
        if (explained) {
            err.println("polyband: " + failure.getMessage());
        } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            err.println("polyband: " + failure);
        } else {
            failure.printStackTrace(err);
        }
        return failure instanceof BadInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    @SuppressWarnings("UnusedException") // Picocli shows the message alone.
    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (BadInputException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** Reads the version from the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"polyband " + (version == null ? "(not packaged)" : version)};
        }
    }
}
