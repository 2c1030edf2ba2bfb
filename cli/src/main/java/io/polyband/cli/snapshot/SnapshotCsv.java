package io.polyband.cli.snapshot;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.polyband.cli.shell.Terminal;
import io.polyband.coordinator.Result;
import io.polyband.feed.Json;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A snapshot as CSV in which no cell is a formula to a spreadsheet. */
final class SnapshotCsv {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}]*+[=+\\-@＝＋－＠]|['\\t\\r\\n]");

    /** Where the comma is the decimal mark, a spreadsheet starts a cell after each semicolon, whatever the quotes. */
    private static final Pattern FORMULA_INSIDE = Pattern.compile("([;\\t\\r\\n])(?=[\\s\\p{Z}\"]*+[=+\\-@＝＋－＠])");

    private SnapshotCsv() {}

    static void write(Snapshot snapshot, Writer out) throws IOException {
        CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
        csv.writeRecord("query", "value", "error", "status", "alerts", "reason", "items", "ts", "asOf");
        String asOf = Terminal.time(snapshot.ts());
        for (Snapshot.Entry entry : snapshot.entries()) {
            Result result = entry.result();
            Result.Fault fault = result.fault();
            csv.writeRecord(
                    text(result.query()),
                    number(result.value()),
                    number(result.error()),
                    Json.word(result.status()),
                    text(result.alerts().entrySet().stream()
                            .map(alert -> alert.getKey() + ": " + Json.word(alert.getValue()))
                            .collect(Collectors.joining(", "))),
                    text(reasonOf(result)),
                    text(String.join(
                            ", ",
                            fault != null
                                    ? fault.items()
                                    : result.instance() != null
                                            ? result.instance().lacking()
                                            : List.of())),
                    Terminal.time(result.ts()),
                    asOf);
        }
        csv.flush();
    }

    /** All that a reader of the value alone would miss. */
    private static String reasonOf(Result result) {
        Result.Rows rows = result.instance();
        return Stream.of(
                        result.fault() == null ? "" : result.fault().reason(),
                        rows == null || rows.skipped() == 0
                                ? ""
                                : rows.skipped() + " of " + rows.rows() + " rows skipped",
                        result.refused() == null ? "" : "its replacement was refused: " + result.refused())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(". "));
    }

    private static String text(String cell) {
        return (FORMULA.matcher(cell).lookingAt() ? "'" : "")
                + FORMULA_INSIDE.matcher(cell).replaceAll("$1'");
    }

    private static String number(double number) {
        boolean plain = number == 0 || (Math.abs(number) >= 1e-9 && Math.abs(number) < 1e15);
        return Double.isNaN(number)
                ? ""
                : plain ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString() : Double.toString(number);
    }
}
