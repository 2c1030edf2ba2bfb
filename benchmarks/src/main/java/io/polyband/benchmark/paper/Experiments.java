package io.polyband.benchmark.paper;

import io.polyband.band.BandSettings;
import io.polyband.band.BandSettings.PolicyName;
import io.polyband.benchmark.paper.Network.Outcome;
import io.polyband.benchmark.report.DataOption;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.config.ConfigFile;
import io.polyband.expression.Parser;
import io.polyband.query.Query;
import io.polyband.solver.Policies;
import io.polyband.solver.paper.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One method for each experiment of the paper's Section V. Each returns its table. */
final class Experiments {
    private static final List<Integer> MUS = List.of(1, 2, 5, 10, 20);
    private static final int COORDINATORS = 10;
    private static final String STOCKS = "stocks-1m.csv.gz";

    private final DataOption data;
    private final Map<String, Moments> recordings = new HashMap<>();

    Experiments(DataOption data) {
        this.data = data;
    }

    /** Figure 5. */
    MarkdownTable mu() {
        List<Query> queries = workload("portfolios-100");
        MarkdownTable table = table("Policy", "μ");
        Outcome optimal = onStocks(queries, settings("policy=optimal-refresh"));
        for (int mu : List.of(1, 5)) {
            row(table, optimal, mu, "`optimal-refresh`", mu);
        }
        for (int mu : MUS) {
            row(table, onStocks(queries, settings("mu=" + mu)), mu, "`dual-dab`", mu);
        }
        return table;
    }

    /** Figure 6. */
    MarkdownTable models() {
        List<Query> queries = workload("portfolios-100");
        MarkdownTable table = table("μ", "Setting");
        for (int mu : MUS) {
            for (String setting : List.of("model=monotonic", "model=random-walk", "rates=equal")) {
                row(table, onStocks(queries, settings("mu=" + mu, setting)), mu, mu, "`" + setting + "`");
            }
        }
        return table;
    }

    /** Figure 7. */
    MarkdownTable aao() {
        List<Query> queries = workload("portfolios-10");
        MarkdownTable table = table("μ", "Policy");
        for (int mu : MUS) {
            row(table, onStocks(queries, settings("mu=" + mu)), mu, mu, "`dual-dab`");
            for (int period : List.of(30, 600, 1500)) {
                BandSettings settings = settings("mu=" + mu, "policy=aao", "aao-period=" + period + "s");
                row(table, onStocks(queries, settings), mu, mu, "`aao`, " + period + " s");
            }
        }
        return table;
    }

    /** Figure 8 (a) and (b). */
    MarkdownTable signs() {
        List<Query> all = workload("arbitrage-100");
        MarkdownTable table = table("Sides", "Queries", "Heuristic");
        for (boolean independent : List.of(true, false)) {
            List<Query> kind = all.stream()
                    .filter(query -> hasIndependentSides(query) == independent)
                    .toList();
            for (List<Query> queries : List.of(kind.subList(0, Math.min(10, kind.size())), kind)) {
                for (String signs : List.of("half-and-half", "different-sum")) {
                    Outcome outcome = onStocks(queries, settings("signs=" + signs));
                    row(
                            table,
                            outcome,
                            5,
                            independent ? "independent" : "dependent",
                            queries.size(),
                            "`" + signs + "`");
                }
            }
        }
        return table;
    }

    /** Figure 8 (c), on one coordinator. The paper's solver could not keep up here. The slow cases take minutes. */
    MarkdownTable scale(boolean withSlowCases) {
        MarkdownTable table = table("Queries", "Policy");
        for (int count : List.of(10, 100, 1_000, 10_000)) {
            List<Query> queries = workload("portfolios-" + count);
            for (String policy : List.of("optimal-refresh", "dual-dab", "aao", "percent", "joint")) {
                boolean slow = count > 1_000 && (policy.equals("optimal-refresh") || policy.equals("aao"));
                if (withSlowCases || !slow) {
                    Outcome outcome = run(STOCKS, queries, settings("policy=" + policy), Delays.OUR_SOLVER);
                    row(table, outcome, 5, count, "`" + policy + "`");
                }
            }
        }
        return table;
    }

    /** Figure 8 (c), on the paper's network of coordinators and with its solver's time. */
    MarkdownTable network(boolean withSlowCases) {
        MarkdownTable table = table("Queries", "Policy");
        for (int count : List.of(100, 1_000, 10_000)) {
            List<Query> queries = workload("portfolios-" + count);
            for (String policy : List.of("optimal-refresh", "dual-dab", "percent", "joint")) {
                if (withSlowCases || count <= 1_000 || !policy.equals("optimal-refresh")) {
                    Outcome outcome = run(STOCKS, queries, COORDINATORS, settings("policy=" + policy), Delays.PAPER);
                    row(table, outcome, 5, count, "`" + policy + "`");
                }
            }
        }
        return table;
    }

    /** The paragraph on varying delays, on quotes that come milliseconds apart. */
    MarkdownTable delays() {
        List<Query> queries = workload("fx-arbitrage");
        MarkdownTable table = table("Network, ms", "Computing", "Policy");
        for (int network : List.of(30, 110, 250, 500)) {
            delayRows(table, queries, Delays.PAPER.withNetwork(network), "the paper's");
        }
        delayRows(table, queries, Delays.PAPER.computingSlowerBy(5), "5 times the paper's");
        delayRows(table, queries, Delays.OUR_SOLVER, "with our solver");
        return table;
    }

    private void delayRows(MarkdownTable table, List<Query> queries, Delays delays, String computing) {
        for (String policy : List.of("optimal-refresh", "dual-dab", "joint")) {
            Outcome outcome = run("fx-ticks.csv.gz", queries, settings("policy=" + policy), delays);
            row(table, outcome, 5, Math.round(delays.network()), computing, "`" + policy + "`");
        }
    }

    private static boolean hasIndependentSides(Query query) {
        List<Part> sides = Part.split(
                        Parser.parse(query.expression()), query.compile().items(), BandSettings.Signs.HALF_AND_HALF)
                .orElseThrow();
        return sides.size() < 2
                || Collections.disjoint(sides.get(0).slots(), sides.get(1).slots());
    }

    private Outcome onStocks(List<Query> queries, BandSettings settings) {
        return run(STOCKS, queries, settings, Delays.PAPER);
    }

    private Outcome run(String trace, List<Query> queries, BandSettings settings, Delays delays) {
        return run(trace, queries, 1, settings, delays);
    }

    private Outcome run(String trace, List<Query> queries, int coordinators, BandSettings settings, Delays delays) {
        Moments recording = recordings.computeIfAbsent(trace, name -> Moments.read(data.trace(name)));
        boolean sendsRanges = settings.policy() == PolicyName.JOINT;
        return new Network(queries, coordinators, () -> Policies.create(settings), delays, sendsRanges).run(recording);
    }

    private List<Query> workload(String name) {
        return ConfigFile.read(data.workload(name), List.of()).queries();
    }

    /** The defaults under {@code dual-dab} and the paper's objective, in which results are free, with some keys of the {@code bands} section set. */
    private static BandSettings settings(String... assignments) {
        List<String> overrides =
                Stream.of(assignments).map(assignment -> "bands." + assignment).toList();
        return ConfigFile.parse("{queries: [], bands: {policy: dual-dab, result-cost: 0}}", overrides)
                .bands();
    }

    private static MarkdownTable table(String... keys) {
        List<String> headings = new ArrayList<>(List.of(keys));
        headings.addAll(List.of("Refreshes", "Recomputations", "Total cost", "Fidelity lost, ppm", "All messages"));
        return new MarkdownTable(headings.toArray(String[]::new));
    }

    private static void row(MarkdownTable table, Outcome outcome, double mu, Object... keys) {
        List<Object> cells = new ArrayList<>(List.of(keys));
        cells.addAll(List.of(
                outcome.refreshes(),
                outcome.recomputations(),
                outcome.totalCost(mu),
                MarkdownTable.decimal(1e6 * outcome.loss(), 1),
                outcome.messages()));
        table.row(cells.toArray());
    }
}
