package io.polyband.cli.study;

import static io.polyband.cli.shell.TextTable.count;
import static io.polyband.cli.shell.TextTable.number;
import static io.polyband.cli.shell.TextTable.percent;

import io.polyband.cli.replay.Summary;
import io.polyband.cli.shell.TextTable;
import io.polyband.loop.Audit;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What {@code compare} prints for a terminal: one table for each bound. */
final class ScoreTable {

    private ScoreTable() {}

    static void print(List<Score> scores, PrintWriter out) {
        Map<String, TextTable> byBound = new LinkedHashMap<>();
        for (Score score : scores) {
            addRow(score, byBound.computeIfAbsent(Objects.requireNonNullElse(score.bound(), ""), bound -> newTable()));
        }
        byBound.forEach((bound, table) -> {
            if (!bound.isEmpty()) {
                out.println("Every query within " + bound);
            }
            table.print(out);
            out.println();
        });
        out.println("The worst error is a published value's furthest from the truth, for its query's bound.");
        out.println(
                "conflate and deadband are what one would do otherwise. They state no error, so only the trace tells it.");
    }

    private static TextTable newTable() {
        return new TextTable(
                "<policy",
                "messages",
                "of ticks",
                "results",
                "bytes",
                "worst error",
                "of bound",
                "refreshes",
                "notices",
                "bands",
                "recomputations",
                "violations",
                "ok");
    }

    private static void addRow(Score score, TextTable table) {
        Summary summary = score.summary();
        Audit.Report audit = summary.audit();
        table.row(
                score.label(),
                count(summary.cost().messages()),
                percent(summary.shareOfTicks(), 2),
                count(summary.cost().results()),
                count(summary.cost().bytes()),
                number(score.worst().error(), 4),
                Double.isFinite(score.worst().inBounds())
                        ? percent(score.worst().inBounds(), 1)
                        : "infinite",
                count(summary.traffic().refreshes()),
                count(summary.traffic().notices()),
                count(summary.traffic().bandUpdates()),
                count(summary.recomputations()),
                score.isBaseline() ? "-" : count(audit.violations()),
                score.isBaseline() ? "-" : percent(audit.okShare(), 3));
    }
}
