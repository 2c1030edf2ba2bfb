package io.polyband.cli.study;

import static io.polyband.cli.shell.TextTable.count;
import static io.polyband.cli.shell.TextTable.number;
import static io.polyband.cli.shell.TextTable.percent;

import io.polyband.cli.replay.HeapNeed;
import io.polyband.cli.replay.Trial;
import io.polyband.cli.shell.Terminal;
import io.polyband.cli.shell.TextTable;
import io.polyband.cli.study.Explanation.ItemBand;
import io.polyband.cli.study.Explanation.Part;
import io.polyband.cli.study.Explanation.QueryError;
import io.polyband.config.Config;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.query.Query;
import io.polyband.record.Cost;
import io.polyband.time.IsoTime;
import io.polyband.trace.SpooledTicks;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replays a trace, and shows where each query's bound has gone at its end. */
@Command(
        name = "explain",
        description = "Shows what limits each item's band, each query's error by item, and what would save messages.",
        footer = {"", "Example:", "  polyband explain examples/portfolio.yaml --ticks ticks.csv --query value-usd"})
public final class ExplainCommand implements Runnable {
    private static final int MOST_MOVES_SHOWN = 10;

    /** What the first replay leaves behind, so that its memory is free for the next. */
    private record Findings(
            Instant end, Explanation shown, Costliest.Charge charge, LocalFormulas local, Relocation.Outcome outcome) {}

    private record Answer(
            List<ItemBand> items,
            List<QueryError> queries,
            Costliest costliest,
            @Nullable Relocation atSource) {}

    @Mixin
    Study study = new Study();

    @Option(names = "--query", paramLabel = "ID", description = "Shows only this query and its items. Repeatable.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--at", paramLabel = "TIME", description = "Stops at this time: ISO 8601 or epoch milliseconds.")
    @Nullable
    String at;

    @Option(names = "--json", description = "Writes one JSON object instead of tables.")
    boolean json;

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        Config config = study.config(spec.commandLine().getErr());
        if (config.queries().stream().noneMatch(Query::isFamily)) {
            // A mistyped id need not wait for the trace.
            var unused = study.pick(Unfolded.of(config, none -> {}), ids);
        }
        HeapNeed.check(config.queries(), List.of(config.bands().policy()));
        long until = until();
        try (SpooledTicks ticks = study.openTicks(config, spec.commandLine().getErr())) {
            Findings found = replay(config, ticks, until);
            Costliest costliest =
                    Costliest.measure(found.charge(), found.outcome().cost(), config, ticks, until);
            Optional<Relocation> relocation = Relocation.measure(found.local(), found.outcome(), ticks, until);
            Explanation shown = found.shown();
            PrintWriter out = spec.commandLine().getOut();
            if (json) {
                out.println(StudyJson.write(
                        new Answer(shown.items(), shown.queries(), costliest, relocation.orElse(null))));
            } else {
                out.println("Bands under " + Score.nameOf(config.bands().policy()) + " at " + found.end() + "\n");
                printItems(shown.items(), out);
                shown.queries().forEach(query -> printQuery(query, out));
                printCostliest(costliest, out);
                relocation.ifPresent(moved -> printRelocation(moved, out));
            }
            out.flush();
        }
    }

    private long until() {
        if (at == null) {
            return Long.MAX_VALUE;
        }
        try {
            return at.matches("-?\\d{1,18}") ? Long.parseLong(at) : IsoTime.toMillis(at);
        } catch (BadInputException e) {
            throw e.at("--at");
        }
    }

    private Findings replay(Config config, SpooledTicks ticks, long until) {
        Trial trial = new Trial(config, Trial.Setup.withDelay(0));
        long end = trial.replay(ticks, until)
                .orElseThrow(() -> new BadInputException("there is no tick at or before " + at));
        Unfolded unfolded = Unfolded.of(config, trial::forEachInstance);
        if (unfolded.queries().isEmpty()) {
            throw new BadInputException(
                    "there is nothing to explain: no family has an instance at " + Instant.ofEpochMilli(end));
        }
        List<Query> chosen = study.pick(unfolded, ids);
        Explanation all = Explanation.of(trial, unfolded.queries());
        List<Query> shown = chosen.isEmpty() ? unfolded.queries() : chosen;
        return new Findings(
                Instant.ofEpochMilli(end),
                chosen.isEmpty() ? all : all.only(chosen),
                Costliest.Charge.largest(shown, unfolded, all, trial),
                new LocalFormulas(
                        config,
                        shown.stream().map(unfolded::sourceOf).distinct().toList()),
                Relocation.Outcome.of(trial, config));
    }

    private void printCostliest(Costliest costliest, PrintWriter out) {
        out.println();
        out.println(Terminal.safe(costliest.query()) + " costs the most" + (ids.isEmpty() ? "" : " of those shown")
                + ": " + count(costliest.results()) + " results, and about " + count(costliest.messages())
                + " of its items' messages.");
        out.println("Doubling its bound " + saves(costliest.before(), costliest.after()));
        TextTable table = new TextTable("<  its bound", "all messages", "all results", "bytes");
        addCost(costliest.bound(), costliest.before(), table);
        addCost(costliest.looserBound(), costliest.after(), table);
        table.print(out);
    }

    private static void printRelocation(Relocation relocation, PrintWriter out) {
        out.println();
        out.println(
                "The items of these formulas share a prefix. If one source has them, it can compute the formula, as a"
                        + " definition with 'at: source':");
        TextTable moves = new TextTable("<  prefix", "<formula", "<in", "messages", "at the source");
        relocation.formulas().stream()
                .limit(MOST_MOVES_SHOWN)
                .forEach(move -> moves.row(
                        "  " + move.prefix(),
                        Excerpt.of(move.expression(), 80),
                        Excerpt.of(String.join(", ", move.queries()), 40),
                        count(move.messagesBefore()),
                        count(move.messagesAfter())));
        moves.print(out);
        int moved = relocation.formulas().size();
        out.println("Moving " + (moved == 1 ? "it " : "all " + count(moved) + " ")
                + saves(relocation.before(), relocation.after()));
        TextTable table = new TextTable("<  computed", "all messages", "all results", "bytes");
        addCost("in the job", relocation.before(), table);
        addCost("at the source", relocation.after(), table);
        table.print(out);
    }

    private static String saves(Cost before, Cost after) {
        long saved = before.records() - after.records();
        return saved > 0
                ? "saves " + count(saved) + " messages and results, which is "
                        + percent((double) saved / before.records(), 1) + " of all:"
                : "saves nothing on this trace:";
    }

    private static void addCost(String bound, Cost cost, TextTable table) {
        table.row("  " + bound, count(cost.messages()), count(cost.results()), count(cost.bytes()));
    }

    private static void printItems(List<ItemBand> items, PrintWriter out) {
        TextTable table = new TextTable("<item", "value", "band", "of value", "<range", "<limited by", "room to grow");
        for (ItemBand item : items) {
            table.row(
                    item.item(),
                    number(item.value(), 8),
                    number(item.band(), 4),
                    percent(item.band() / Math.abs(item.value()), 3),
                    range(item),
                    Objects.requireNonNullElse(item.limitedBy(), "-"),
                    number(item.room(), 3));
        }
        table.print(out);
    }

    private static String range(ItemBand item) {
        if (Double.isInfinite(item.low())) {
            return Double.isInfinite(item.high()) ? "any" : "up to " + number(item.high(), 6);
        }
        return Double.isInfinite(item.high())
                ? "from " + number(item.low(), 6)
                : number(item.low(), 6) + " to " + number(item.high(), 6);
    }

    private static void printQuery(QueryError query, PrintWriter out) {
        out.println();
        String heading = Terminal.safe(query.query()) + " (" + query.status() + ")";
        if (!Double.isFinite(query.value())) {
            out.println(heading + " has no value");
            return;
        }
        out.println(heading + " = " + number(query.value(), 8) + "; its items' bands allow an error of "
                + number(query.error(), 4) + ", which is " + percent(query.error() / query.bound(), 1)
                + " of its bound of " + number(query.bound(), 4));
        TextTable table = new TextTable("<  item", "slope", "error", "of bound");
        for (Part part : query.byItem()) {
            table.row(
                    "  " + part.item(),
                    number(part.slope(), 4),
                    number(part.error(), 4),
                    percent(part.error() / query.bound(), 1));
        }
        table.print(out);
    }
}
