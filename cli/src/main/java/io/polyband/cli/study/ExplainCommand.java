package io.polyband.cli.study;

import static io.polyband.cli.study.TextTable.number;
import static io.polyband.cli.study.TextTable.percent;

import io.polyband.cli.shell.Terminal;
import io.polyband.cli.study.Explanation.ItemBand;
import io.polyband.cli.study.Explanation.Part;
import io.polyband.cli.study.Explanation.QueryError;
import io.polyband.config.Config;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.time.IsoTime;
import io.polyband.trace.TickReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replays a trace, and shows where each query's bound has gone at its end. */
@Command(
        name = "explain",
        description = "Shows each item's band, the query that limits it, and each query's error by item.",
        footer = {"", "Example:", "  polyband explain examples/portfolio.yaml --ticks ticks.csv --query value-usd"})
public final class ExplainCommand implements Runnable {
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
        List<Query> chosen = study.pick(config, ids);
        HeapNeed.check(config.queries(), List.of(config.bands().policy()));
        Trial trial = new Trial(config, config.bands());
        Instant end = replay(trial, until());
        Explanation all = Explanation.of(trial, config.queries());
        Explanation shown = chosen.isEmpty() ? all : all.only(chosen);
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(StudyJson.write(shown));
        } else {
            out.println("Bands under " + trial.score().policy() + " at " + end + "\n");
            printItems(shown.items(), out);
            shown.queries().forEach(query -> printQuery(query, out));
        }
        out.flush();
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

    private Instant replay(Trial trial, long until) {
        Instant end = null;
        try (TickReader ticks = study.openTicks(spec.commandLine().getErr())) {
            for (Tick tick = ticks.next(); tick != null && tick.ts() <= until; tick = ticks.next()) {
                trial.accept(tick);
                end = Instant.ofEpochMilli(tick.ts());
            }
        }
        if (end == null) {
            throw new BadInputException(at == null ? "there are no ticks" : "there is no tick at or before " + at);
        }
        trial.settle();
        return end;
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
