package io.polyband.cli.client;

import io.polyband.cli.shell.ConfigArguments;
import io.polyband.cli.shell.LocalBroker;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import java.io.PrintWriter;
import java.util.ArrayList;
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
    Map<String, Double> above = new LinkedHashMap<>();

    @Option(names = "--below", paramLabel = "NAME=X", description = "An alert for a value below X.")
    Map<String, Double> below = new LinkedHashMap<>();

    @Mixin
    LocalBroker broker = new LocalBroker();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        Config config = arguments.read();
        LiveQueries.requireNotInFile(config, id);
        Query query = query();
        Policies.check(config.bands(), List.of(query));
        ConfigArguments.warnOfSlips(List.of(query), err);
        new LiveQueries(broker.connect(config)).write(id, query);
        err.println("Added '" + Terminal.safe(id) + "'.");
        return 0;
    }

    private Query query() {
        try {
            List<Alert> alerts = new ArrayList<>();
            above.forEach((name, threshold) -> alerts.add(new Alert(name, true, threshold)));
            below.forEach((name, threshold) -> alerts.add(new Alert(name, false, threshold)));
            return Query.of(id, expression, Bound.parse(bound, floor), revision, alerts);
        } catch (BadInputException e) {
            throw e.at("query '" + id + "'");
        }
    }
}
