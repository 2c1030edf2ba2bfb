package io.polyband.trace;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the table is among a file's first rows. Titles, export details and units may stand above and below its header.
 *
 * @param names one for each column, empty where there is none
 * @param data the rows from the first data row on
 */
record Layout(List<String> names, TimeColumns time, List<Row> data) {

    /** The table that starts at the first row with a time in it, if there is one. */
    static Optional<Layout> find(List<Row> rows, TraceOptions options) {
        int header = -1;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (isHeader(row, options)) {
                header = i;
                continue;
            }
            List<String> names =
                    options.columns.isEmpty() && header >= 0 ? rows.get(header).cells() : options.columns;
            Optional<TimeColumns> time = row.width() < 2 ? Optional.empty() : TimeColumns.find(names, row, options);
            if (time.isPresent() && (header >= 0 || isData(row, time.get()))) {
                return Optional.of(at(rows, header, i, time.get()).renamed(options.columns));
            }
        }
        return Optional.empty();
    }

    /** For rows in which nothing reads as a time: the likeliest table, so that the error can name a line and a cell. */
    static Optional<Layout> assume(List<Row> rows, TraceOptions options) {
        if (rows.isEmpty()) {
            return Optional.of(new Layout(List.of(), TimeColumns.FIRST, List.of()));
        }
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (isHeader(row, options) && row.filled() > 1) {
                List<Integer> named = TimeColumns.named(row.cells(), options);
                boolean two = options.timeColumns.size() == 2 && named.size() == 2;
                TimeColumns time = new TimeColumns(named.get(0), two ? named.get(1) : -1);
                return Optional.of(new Layout(row.cells(), time, rows.subList(i + 1, rows.size())));
            }
            if (row.width() > 1 && options.timeColumns.isEmpty() && NumberCells.isNumber(row.cell(0))) {
                return Optional.of(at(rows, -1, i, TimeColumns.FIRST).renamed(options.columns));
            }
        }
        return Optional.empty();
    }

    /** Whether the row names a time column. A detail such as "Date,2025-02-13" does not. */
    private static boolean isHeader(Row row, TraceOptions options) {
        return row.width() > 1
                && TimeColumns.isNamedIn(row.cells(), options)
                && row.cells().stream().noneMatch(cell -> TimeCells.isCertainTime(cell) || DateText.isClock(cell));
    }

    /** Tells data from a detail such as "Exported,2025-02-13". */
    private static boolean isData(Row row, TimeColumns time) {
        return time.date() == 0
                || IntStream.range(0, row.width()).anyMatch(i -> !time.has(i) && NumberCells.isNumber(row.cell(i)));
    }

    private static Layout at(List<Row> rows, int header, int firstTime, TimeColumns time) {
        int first = firstTime;
        // A row with a broken time is no title. Counting it as data gets it reported.
        for (int i = firstTime - 1; i > header; i--) {
            Row row = rows.get(i);
            boolean hasNumber = IntStream.range(0, row.width())
                    .anyMatch(column -> !time.has(column) && NumberCells.isNumber(row.cell(column)));
            if (hasNumber && (header >= 0 || Cells.startsWithDigit(row.cell(time.date())))) {
                first = i;
            }
        }
        List<Row> above = rows.subList(0, first);
        List<String> names = tickerNames(above);
        if (names == null) {
            Row named = header >= 0 && rows.get(header).filled() > 1
                    ? rows.get(header)
                    : unnamedHeader(above, rows.get(firstTime), time);
            names = named == null ? Collections.nCopies(rows.get(firstTime).width(), "") : named.cells();
        }
        return new Layout(names, time, rows.subList(first, rows.size()));
    }

    /** Of the rows with a word over every value, the first with none over the time, or else the last. */
    private static @Nullable Row unnamedHeader(List<Row> above, Row data, TimeColumns time) {
        Row last = null;
        for (Row row : above) {
            boolean covers = row.width() >= data.filled()
                    && IntStream.range(0, data.width())
                            .filter(i -> !time.has(i) && !data.cell(i).isEmpty())
                            .allMatch(i -> !row.cell(i).isEmpty() || i == 0);
            if (covers && row.cell(time.date()).isEmpty()) {
                return row;
            }
            last = covers ? row : last;
        }
        return last;
    }

    /** The two-level header that pandas writes for several instruments: a row of fields and a row of tickers. */
    private static @Nullable List<String> tickerNames(List<Row> above) {
        for (int i = 0; i < above.size() && above.size() > 1; i++) {
            if (above.get(i).cell(0).equalsIgnoreCase("Ticker")) {
                Row tickers = above.get(i);
                Row fields = above.get(i == 0 ? 1 : i - 1);
                if (fields.cell(0).equalsIgnoreCase("Price")) {
                    return IntStream.range(0, tickers.width())
                            .mapToObj(column -> column == 0 ? "" : tickers.cell(column) + "." + fields.cell(column))
                            .toList();
                }
            }
        }
        return null;
    }

    /** With the user's names, if any, and without the angle brackets that some programs put around theirs. */
    private Layout renamed(List<String> given) {
        List<String> plain = new ArrayList<>();
        for (String name : given.isEmpty() ? names : given) {
            plain.add(name.strip().replaceFirst("^<(.+)>$", "$1"));
        }
        return new Layout(plain, time, data);
    }
}
