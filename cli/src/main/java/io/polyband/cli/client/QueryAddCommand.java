package io.polyband.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code polyband query add}. */
@Command(
        name = "add",
        description = "Adds a query, or replaces the one with its id.",
        footer = {
            "",
            "Example:",
            "  polyband query add examples/portfolio.yaml sap-usd 'SAP*EURUSD' --bound 0.1%% --below cheap=270"
        })
final class QueryAddCommand implements Callable<Integer> {
    @Mixin
    ConfigArguments arguments = new ConfigArguments();

    @Parameters(index = "1", paramLabel = "ID", description = "The key of the query's results.")
    String id = "";

    @Parameters(
            index = "2",
            paramLabel = "EXPRESSION",
            description = "The formula. If it starts with a minus, put -- before it.")
    String expression = "";

    @Option(
            names = "--bound",
            required = true,
            paramLabel = "B",
            description = "The error allowed: a number, or a percentage.")
    String bound = "";

    @Option(names = "--floor", paramLabel = "F", description = "A percent bound is never tighter than this.")
    @Nullable
    Double floor;

    @Option(names = "--revision", paramLabel = "TEXT", description = "Repeated in each result.")
    @Nullable
    String revision;

    @Option(names = "--above", paramLabel = "NAME=X", description = "An alert for a value above X.")
    Map<String, String> above = new LinkedHashMap<>();

    @Option(names = "--below", paramLabel = "NAME=X", description = "An alert for a value below X.")
    Map<String, String> below = new LinkedHashMap<>();

    @Option(
            names = "--when-stale",
            paramLabel = "last",
            description = "Judges the alerts on the last values while the query is stale.")
    @Nullable
    String whenStale;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long a new verdict must hold before it is announced.")
    @Nullable
    String hold;

    @Option(names = "--from", paramLabel = "ticks|TABLE", description = "Makes it a family, with these rows.")
    @Nullable
    String from;

    @Option(
            names = "--missing",
            paramLabel = "unknown|skip",
            description = "What a family does with a row that lacks a value.")
    @Nullable
    String missing;

    @Option(
            names = "--forget-after",
            paramLabel = "TIME",
            description = "How long a row from ticks outlives its last tick.")
    @Nullable
    String forgetAfter;

    @Option(names = "--summaries", paramLabel = "TIME", description = "Publishes figures for each such period.")
    @Nullable
    String summaries;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "Where those periods start at midnight (default: UTC).")
    @Nullable
    String zone;

    @Option(
            names = "--effective-at",
            paramLabel = "T",
            description = "When it takes effect, in epoch milliseconds or ISO 8601.")
    @Nullable
    String effectiveAt;

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        Config config = from == null ? arguments.read() : ConfigArguments.withTables(arguments.read(), err);
        LiveQueries.requireNotInFile(config, id);
        Query query = query(config);
        Policies.check(config.bands(), List.of(query));
        ConfigArguments.warnOfSlips(List.of(query), err);
        new LiveQueries(broker.connect(config)).write(id, query);
        err.println("Added '" + Terminal.safe(id) + "'.");
        return 0;
    }

    /** The flags go through the record's own rules. */
    private Query query(Config config) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("expression", expression)
                .put("bound", bound)
                .put("floor", floor)
                .put("revision", revision)
                .put("from", from)
                .put("missing", missing)
                .put("forget-after", forgetAfter)
                .put("effectiveAt", effectiveAt);
        ArrayNode alerts = json.putArray("alerts");
        above.forEach((name, threshold) -> alerts.addObject()
                .put("name", name)
                .put("above", threshold)
                .put("when-stale", whenStale)
                .put("for", hold));
        below.forEach((name, threshold) -> alerts.addObject()
                .put("name", name)
                .put("below", threshold)
                .put("when-stale", whenStale)
                .put("for", hold));
        if (summaries != null || zone != null) {
            json.putObject("summaries").put("every", summaries).put("zone", zone);
        }
        return QueryJson.read(id, json.toString().getBytes(UTF_8), config.vocabulary());
    }
}
