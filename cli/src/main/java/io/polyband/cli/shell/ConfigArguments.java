package io.polyband.cli.shell;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.config.GatewaySettings;
import io.polyband.input.BadInputException;
import io.polyband.job.PolybandJob;
import io.polyband.job.table.TableFiles;
import io.polyband.query.Query;
import io.polyband.query.QueryWarnings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command's configuration file and its overrides: a picocli mixin. */
public final class ConfigArguments {
    @Parameters(index = "0", paramLabel = "CONFIG", description = "The configuration file.")
    Path file = Path.of("");

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a key of the configuration.")
    List<String> overrides = new ArrayList<>();

    public Path file() {
        return file;
    }

    public Config read() {
        return ConfigFile.read(file, overrides);
    }

    public GatewaySettings readGateway() {
        return ConfigFile.readGateway(file, overrides);
    }

    /** Reads the configuration of a job that is about to start, and warns of likely slips. */
    public Config readToRun(PrintWriter err) {
        return toRun(read(), err);
    }

    /** Reads the files of its tables too. */
    public static Config toRun(Config written, PrintWriter err) {
        Config config = withTables(written, err);
        PolybandJob.check(config);
        warnOfSlips(config.queries(), err);
        return config;
    }

    public static Config withTables(Config config, PrintWriter err) {
        return TableFiles.load(config, row -> err.println("warning: " + Terminal.safe(row)));
    }

    /** For a command that only shows a job, and may run where the job's files are not. */
    public static Config withTablesIfPresent(Config config, PrintWriter err) {
        try {
            return TableFiles.load(config, row -> {});
        } catch (BadInputException e) {
            err.println("warning: the rows of tables in files are not shown: "
                    + Terminal.safe(String.valueOf(e.getMessage())));
            return config;
        }
    }

    public static void warnOfSlips(List<Query> queries, PrintWriter err) {
        QueryWarnings.in(queries).forEach(slip -> err.println("warning: " + Terminal.safe(slip)));
    }
}
