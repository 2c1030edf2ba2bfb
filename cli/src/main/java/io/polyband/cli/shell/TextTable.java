package io.polyband.cli.shell;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Aligned columns for a terminal. A heading that starts with {@code <} marks a column of text; others hold numbers. */
public final class TextTable {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        this.headings = List.of(headings);
        rows.add(Stream.of(headings).map(heading -> heading.replace("<", "")).toList());
    }

    public void row(String... cells) {
        rows.add(Stream.of(cells).map(Terminal::safe).toList());
    }

    public void print(PrintWriter out) {
        int[] widths = new int[headings.size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.append(headings.get(column).startsWith("<") ? cell + padding : padding + cell)
                        .append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String percent(double share, int places) {
        return Double.isFinite(share) ? String.format(Locale.ROOT, "%." + places + "f%%", 100 * share) : "-";
    }

    /** A number rounded to significant digits, with an exponent only if it is very large or very small. */
    public static String number(double value, int digits) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        BigDecimal rounded = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
        return Math.abs(value) >= 1e-9 && Math.abs(value) < 1e15 ? rounded.toPlainString() : rounded.toString();
    }
}
