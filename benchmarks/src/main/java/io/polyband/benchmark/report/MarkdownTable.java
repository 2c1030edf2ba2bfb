package io.polyband.benchmark.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A Markdown table, ready to paste into the docs. */
public final class MarkdownTable {
    private final List<String> lines = new ArrayList<>();

    public MarkdownTable(String... headings) {
        row((Object[]) headings);
        lines.add("|---".repeat(headings.length) + "|");
    }

    /** Adds a row. Whole numbers get thousands separators; format fractions with {@link #decimal}. */
    public void row(Object... cells) {
        lines.add(Arrays.stream(cells).map(MarkdownTable::text).collect(Collectors.joining(" | ", "| ", " |")));
    }

    /** A number with thousands separators and a fixed number of decimal places, whatever the locale. */
    public static String decimal(double value, int places) {
        return String.format(Locale.ROOT, "%,." + places + "f", value);
    }

    private static String text(Object cell) {
        return cell instanceof Long || cell instanceof Integer
                ? String.format(Locale.ROOT, "%,d", ((Number) cell).longValue())
                : cell.toString();
    }

    @Override
    public String toString() {
        return String.join("\n", lines) + "\n";
    }
}
