package io.polyband.trace;

import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ticks of one file, in the file's order. A row that cannot be read is an error, never a gap. */
final class FileTicks implements TickReader, Lookahead {
    private static final Pattern SUMMARY =
            Pattern.compile("(?i)(grand )?(totals?|sum|summe|gesamt|average|mean|count)\\b.*");

    private final TextFile input;
    private final TraceOptions options;
    private final Table table;
    private final List<String> format;
    private final Columns columns;
    private final TimeCells times;
    private final NumberCells numbers;
    private final int lastColumn;
    private final int bandColumn;
    private final int validForColumn;
    private final Queue<Tick> ready = new ArrayDeque<>();
    private final BitSet columnsWithNumbers = new BitSet();
    private @Nullable Row firstFootnote;
    private long otherRows;
    private long emptyCells;
    private long notFinite;

    private FileTicks(TextFile input, TraceOptions options, Table table, Columns columns, List<String> format) {
        this.input = input;
        this.options = options;
        this.table = table;
        this.columns = columns;
        this.format = format;
        this.times = new TimeCells(table, options, this);
        this.numbers = new NumberCells(table.delimiter(), columns.values(), options.decimal, this);
        this.lastColumn = table.delimiter() == null ? -1 : columns.last();
        this.bandColumn = table.names().indexOf("band");
        this.validForColumn =
                columns.isLong() && bandColumn >= 0 ? table.names().indexOf("validForMs") : -1;
    }

    /** Works out the file's layout. Empty if it has no rows of data. */
    static Optional<FileTicks> open(TextFile input, TraceOptions options, Content content, @Nullable String item) {
        List<String> format = new ArrayList<>();
        try {
            Table table = Table.open(input, options, format);
            try {
                if (table.sample().isEmpty()) {
                    table.close();
                    return Optional.empty();
                }
                format.add(table.describe());
                return Optional.of(
                        new FileTicks(input, options, table, new Columns(table, options, content, item), format));
            } catch (BadInputException e) {
                table.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(input, e);
        } catch (BadInputException e) {
            throw e.at(input.name());
        }
    }

    @Override
    public @Nullable Tick next() {
        while (ready.isEmpty()) {
            Row row;
            try {
                row = table.next();
            } catch (IOException e) {
                throw unreadable(input, e);
            }
            if (row == null) {
                return null;
            }
            if (!times.hasTime(row) && isBesideTheData(row)) {
                otherRows++;
            } else {
                // Text is a footnote only if no data follows it. Reading it now reports it.
                read(firstFootnote == null ? row : firstFootnote);
            }
        }
        return ready.poll();
    }

    /** Whether a row without a time is a comment, the header of an appended file, or perhaps a footnote or total. */
    private boolean isBesideTheData(Row row) {
        if (table.delimiter() == null) {
            return false;
        }
        if (row.cell(0).startsWith("#") || isHeaderAgain(row)) {
            return true;
        }
        String time = row.cell(table.time().date());
        boolean summary =
                (time.isEmpty() ? row.cells().stream() : Stream.of(time)).anyMatch(SUMMARY.asMatchPredicate());
        boolean text = !Cells.startsWithDigit(time) && row.cells().stream().noneMatch(NumberCells::isNumber);
        if (firstFootnote == null && (summary || text)) {
            firstFootnote = row;
        }
        return summary || text;
    }

    private boolean isHeaderAgain(Row row) {
        for (int i = 0; i < table.names().size(); i++) {
            if (Cells.indexOfName(List.of(row.cell(i)), table.names().get(i)) < 0) {
                return false;
            }
        }
        return true;
    }

    private void read(Row row) {
        try {
            long ts = times.read(row, columns::itemCells);
            checkWidth(row);
            List<Integer> values = columns.values();
            if (values.isEmpty() && columns.isLong()) {
                ready.add(new Tick(columns.itemOf(row, -1), ts, 0));
            }
            for (int i = 0; i < values.size(); i++) {
                int column = values.get(i);
                if (isNewTextColumn(row.cell(column), column) && columns.drop(column)) {
                    i--;
                } else {
                    readValue(row, column, ts);
                }
            }
        } catch (BadInputException e) {
            throw e.at(input.name() + ":" + row.line());
        }
    }

    private boolean isNewTextColumn(String cell, int column) {
        return !columnsWithNumbers.get(column)
                && !NumberCells.isMissing(cell)
                && !NumberCells.isNotFinite(cell)
                && cell.chars().noneMatch(Character::isDigit)
                && first(row -> NumberCells.isNumber(row.cell(column)) ? row : null)
                        .isEmpty();
    }

    private void readValue(Row row, int column, long ts) {
        String cell = row.cell(column);
        boolean missing = NumberCells.isMissing(cell);
        if (missing && !columns.isRowAboutOneValue()) {
            emptyCells++;
            return;
        }
        if (cell.isEmpty() && table.delimiter() == null) {
            throw new BadInputException("the record has no " + Cells.label(table.names(), column));
        }
        double value = missing ? Double.NaN : numberAt(row, column);
        notFinite += Double.isFinite(value) ? 0 : 1;
        columnsWithNumbers.set(column);
        String item = columns.itemOf(row, column);
        if (validForColumn < 0 || NumberCells.isMissing(row.cell(validForColumn))) {
            ready.add(new Tick(item, ts, value));
            return;
        }
        double band = numberAt(row, bandColumn);
        double validForMs = numberAt(row, validForColumn);
        if (!(band >= 0 && validForMs >= 1 && Double.isFinite(band + validForMs))) {
            throw new BadInputException("'band' must be 0 or more, and 'validForMs' 1 or more");
        }
        ready.add(new Tick(item, ts, value, band, (long) validForMs));
    }

    private double numberAt(Row row, int column) {
        try {
            return numbers.read(row.cell(column));
        } catch (BadInputException e) {
            throw e.at("under " + Cells.label(table.names(), column));
        }
    }

    private void checkWidth(Row row) {
        int width = table.names().size();
        boolean tooLong = false;
        for (int i = width; i < row.width(); i++) {
            tooLong |= !row.cell(i).isEmpty();
        }
        if (tooLong || row.width() <= lastColumn) {
            throw new BadInputException("the row has " + Words.count(row.width(), "cell") + ", but the table has "
                    + Words.count(width, "column")
                    + (tooLong ? "; a cell that holds the delimiter needs quotes" : ""));
        }
        // A quote that is never closed swallows the rest of the file into the row's last cell.
        String last = row.cell(row.width() - 1);
        if (lastColumn >= 0 && last.indexOf('\n') >= 0 && last.lines().skip(1).anyMatch(this::startsLikeData)) {
            throw new BadInputException("a quote in this row is not closed");
        }
    }

    private boolean startsLikeData(String line) {
        List<String> cells = List.of(line.split(Pattern.quote(String.valueOf(table.delimiter())), -1));
        return cells.size() > lastColumn && times.hasTime(new Row(0, cells));
    }

    @Override
    public <T> Optional<T> first(Function<Row, @Nullable T> question) {
        for (Row row : table.sample()) {
            T answer = question.apply(row);
            if (answer != null) {
                return Optional.of(answer);
            }
        }
        if (input.isLive()) {
            return Optional.empty();
        }
        try (Table again = Table.open(input, options, new ArrayList<>())) {
            for (Row row = again.next(); row != null; row = again.next()) {
                T answer = question.apply(row);
                if (answer != null) {
                    return Optional.of(answer);
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw TextFile.unreadable(e);
        }
    }

    /** Whether the items are the columns' names, which the next file may use for something else. */
    boolean isNamedByHeader() {
        return columns.isNamedByHeader();
    }

    /** How many columns there are so far. In JSON, any record may bring more. */
    int width() {
        return table.names().size();
    }

    /** How the rows so far were read, as lines of text. */
    List<String> describe() {
        List<String> lines = new ArrayList<>();
        lines.add(String.join(", ", format) + (numbers.usesComma() ? ", decimal commas" : ""));
        lines.add("time from " + table.time().describe(table.names()) + ": " + times.describe());
        lines.add(columns.describe());
        if (emptyCells > 0) {
            lines.add("no tick for " + Words.count(emptyCells, "empty or N/A cell"));
        }
        if (notFinite > 0) {
            lines.add(Words.count(notFinite, "tick") + " without a finite value, which leaves the item unknown");
        }
        if (otherRows > 0) {
            lines.add("skipped " + Words.count(otherRows, "row") + " of comments, totals or headers");
        }
        return lines;
    }

    private static BadInputException unreadable(TextFile input, IOException e) {
        if (e instanceof LineException broken) {
            return new BadInputException(String.valueOf(e.getMessage()), e).at(input.name() + ":" + broken.line());
        }
        return TextFile.unreadable(e).at(input.name());
    }

    @Override
    public void close() {
        try {
            table.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
