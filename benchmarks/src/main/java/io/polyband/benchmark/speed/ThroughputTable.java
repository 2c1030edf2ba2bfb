package io.polyband.benchmark.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.benchmark.report.MarkdownTable;
import io.polyband.benchmark.speed.Workload.Trial;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** The medians over the rounds, for each workload and case. */
final class ThroughputTable {
    private record Round(Trial trial, double shareOfRead) {}

    private final Map<String, Map<Case, List<Round>>> rounds = new LinkedHashMap<>();

    /** Adds a trial, beside that of {@code read} in the same round. */
    void add(Workload workload, Case subject, Trial trial, Trial read) {
        rounds.computeIfAbsent(workload.name(), name -> new EnumMap<>(Case.class))
                .computeIfAbsent(subject, first -> new ArrayList<>())
                .add(new Round(
                        trial, trial.speed().ticksPerSecond() / read.speed().ticksPerSecond()));
    }

    ArrayNode toJson(List<Workload> workloads) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        for (Workload workload : workloads) {
            rounds.getOrDefault(workload.name(), Map.of()).forEach((subject, all) -> {
                DoubleSummaryStatistics shares =
                        all.stream().mapToDouble(Round::shareOfRead).summaryStatistics();
                ObjectNode row = json.addObject()
                        .put("case", subject.toString())
                        .put("queries", workload.config().queries().size())
                        .put(
                                "ticksPerSecond",
                                median(all, round -> round.trial().speed().ticksPerSecond()))
                        .put(
                                "cpuMicrosPerTick",
                                median(all, round -> round.trial().speed().cpuMicrosPerTick()))
                        .put("workload", workload.name())
                        .put("shareOfRead", median(all, Round::shareOfRead))
                        .put("leastShareOfRead", shares.getMin())
                        .put("greatestShareOfRead", shares.getMax())
                        .put(
                                "resultsPerTick",
                                median(all, round -> round.trial().speed().resultsPerTick()));
                Trial first = all.get(0).trial();
                if (first.forwarded().isPresent()) {
                    row.put(
                            "forwardedShare",
                            median(all, round -> round.trial().forwarded().orElseThrow()));
                }
                first.okShare().ifPresent(share -> row.put("okShare", share));
            });
        }
        return json;
    }

    static MarkdownTable toMarkdown(ArrayNode json) {
        MarkdownTable table = new MarkdownTable(
                "Workload",
                "Case",
                "Ticks a second",
                "Share of `read`",
                "CPU µs a tick",
                "Forwarded of 1,000 ticks",
                "Results for 1,000 ticks",
                "Share ok");
        for (JsonNode row : json) {
            table.row(
                    row.path("workload").asText(),
                    "`" + row.path("case").asText() + "`",
                    cell(row, "ticksPerSecond", 1, 0),
                    "%s (%s to %s)"
                            .formatted(
                                    cell(row, "shareOfRead", 1, 4),
                                    cell(row, "leastShareOfRead", 1, 2),
                                    cell(row, "greatestShareOfRead", 1, 2)),
                    cell(row, "cpuMicrosPerTick", 1, 2),
                    cell(row, "forwardedShare", 1_000, 1),
                    cell(row, "resultsPerTick", 1_000, 1),
                    cell(row, "okShare", 1, 4));
        }
        return table;
    }

    private static String cell(JsonNode row, String field, double factor, int places) {
        return row.has(field) ? MarkdownTable.decimal(factor * row.path(field).asDouble(), places) : "";
    }

    private static double median(List<Round> all, ToDoubleFunction<Round> figure) {
        return new Median().evaluate(all.stream().mapToDouble(figure).toArray());
    }
}
