package io.polyband.trace;

import io.polyband.input.BadInputException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides from a table's names and first rows which columns name the item and which hold values. */
final class Roles {
    /** Names of the item's column, in three ranks. */
    private static final List<Pattern> ITEM_NAMES = List.of(
            Pattern.compile("item"),
            Pattern.compile(
                    "(symbol|sym|ticker|instrument|pair|product|security|asset|isin|sensor|device|meter|machine"
                            + "|station|metric|measurement|series|channel|signal|tag|variable|parameter|field|entity)(id|name)?"),
            Pattern.compile("key|name|id|code"));

    /** Columns of text that do not name an item, by their name or by their content. */
    private static final Pattern REMARK_NAME =
            Pattern.compile("(week)?day|(time)?zone|tz|units?|status|state|quality|flags?|notes?|comments?|side");

    private static final Pattern QUANTITY = Pattern.compile("[-+]?\\d+([.,]\\d+)?( ?%| \\S+|[KMB])|\\d\\d?:\\d\\d.*");

    /** Where a row of one item has several numbers, the first of these is its value. */
    private static final List<String> VALUE_NAMES = List.of("value", "price", "close", "closelast", "last", "reading");

    private enum Kind {
        NUMBERS,
        TEXT,
        EMPTY
    }

    private final List<String> names;
    private final List<Row> sample;
    private final TimeColumns time;
    private final TraceOptions options;
    private final List<Integer> others;
    private final List<Kind> kinds;

    Roles(Table table, TraceOptions options) {
        this.names = table.names();
        this.time = table.time();
        this.options = options;
        this.sample = table.sample().stream()
                .filter(row -> row.cell(time.date()).chars().anyMatch(Character::isDigit))
                .toList();
        this.others = IntStream.range(0, names.size())
                .filter(column -> !time.has(column))
                .boxed()
                .toList();
        this.kinds = IntStream.range(0, names.size()).mapToObj(this::kindOf).toList();
    }

    static boolean isValueName(String name) {
        return VALUE_NAMES.contains(Cells.plain(name));
    }

    /** The column with an event's key. */
    int keyColumn() {
        return named("key")
                .or(() -> others.size() == 1 ? Optional.of(others.get(0)) : Optional.empty())
                .orElseThrow(() -> new BadInputException("cannot tell which column holds the key; call it 'key'"));
    }

    /** The columns that name the item; none in a wide table. */
    List<Integer> itemColumns() {
        if (!options.itemColumns.isEmpty()) {
            return options.itemColumns.equals(List.of("none"))
                    ? List.of()
                    : given(options.itemColumns, "--item-column");
        }
        List<Integer> guess = likelyItemColumns();
        for (int column : others) {
            if (!guess.contains(column) && tellsSeriesApart(guess, column)) {
                String joined = Stream.concat(guess.stream(), Stream.of(column))
                        .map(this::reference)
                        .collect(Collectors.joining(","));
                throw new BadInputException("rows of one time and item differ in " + Cells.label(names, column)
                        + "; keep them apart with --item-column " + joined + ", or merge them with --item-column "
                        + (guess.isEmpty() ? "none" : reference(guess.get(0))));
            }
        }
        return guess;
    }

    private List<Integer> likelyItemColumns() {
        for (Pattern rank : ITEM_NAMES) {
            List<Integer> found = others.stream()
                    .filter(column ->
                            rank.matcher(Cells.plain(names.get(column))).matches() && canNameItems(column))
                    .toList();
            if (!found.isEmpty()) {
                return one(found);
            }
        }
        int firstNumbers = others.stream()
                .filter(column -> kinds.get(column) == Kind.NUMBERS && !isRowNumber(column))
                .findFirst()
                .orElse(names.size());
        return one(others.stream()
                .filter(column -> kinds.get(column) == Kind.TEXT && !isValueName(names.get(column)))
                .filter(column ->
                        sample.stream().noneMatch(row -> row.cell(column).isEmpty()))
                .filter(column ->
                        !REMARK_NAME.matcher(Cells.plain(names.get(column))).matches())
                .filter(column -> !QUANTITY.matcher(sample.get(0).cell(column)).matches())
                .filter(column -> !TimeCells.isCertainTime(sample.get(0).cell(column)))
                .filter(column -> (column < firstNumbers && options.items.isEmpty()) || separatesRowsOfOneTime(column))
                .toList());
    }

    /**
     * The columns that hold values.
     *
     * @param oneItemARow whether a column or {@code --item} names each row's item
     */
    List<Integer> valueColumns(List<Integer> itemColumns, boolean oneItemARow) {
        if (!options.valueColumns.isEmpty()) {
            return given(options.valueColumns, "--value-column");
        }
        Optional<Integer> preferred = others.stream()
                .filter(column -> !itemColumns.contains(column) && isValueName(names.get(column)))
                .min(Comparator.comparing(column -> VALUE_NAMES.indexOf(Cells.plain(names.get(column)))));
        if (preferred.isPresent() && oneItemARow) {
            return List.of(preferred.get());
        }
        List<Integer> values = others.stream()
                .filter(column -> !itemColumns.contains(column) && !isRowNumber(column))
                .filter(column -> kinds.get(column) == Kind.NUMBERS
                        || (kinds.get(column) == Kind.EMPTY
                                && !names.get(column).isEmpty()))
                .toList();
        if (values.isEmpty()) {
            throw new BadInputException("found no column of numbers beside the time; name one with --value-column");
        }
        return values;
    }

    Optional<Integer> named(String name) {
        return Optional.of(Cells.indexOfName(names, name)).filter(column -> column >= 0);
    }

    /** KEY is also a share, and "id" may count rows. So numbers name items only in what is clearly a long table. */
    private boolean canNameItems(int column) {
        String name = Cells.plain(names.get(column));
        boolean besideValue = others.stream().anyMatch(other -> isValueName(names.get(other)));
        if (kinds.get(column) == Kind.TEXT || name.equals("item")) {
            return true;
        }
        return kinds.get(column) == Kind.NUMBERS
                && !isRowNumber(column)
                && sample.get(0).cell(column).matches("\\d+")
                && (besideValue || (name.endsWith("id") && !name.equals("id")) || separatesRowsOfOneTime(column));
    }

    /** The index that data frames and databases write in front, which has no name or counts up by one. */
    private boolean isRowNumber(int column) {
        if (names.get(column).isEmpty()) {
            return column == 0 && names.stream().anyMatch(name -> !name.isEmpty());
        }
        return Cells.plain(names.get(column)).matches("id|index|row|unnamed0")
                && sample.size() > 2
                && sample.get(0).cell(column).matches("\\d{1,18}")
                && IntStream.range(1, sample.size())
                        .allMatch(i -> sample.get(i)
                                .cell(column)
                                .equals(Long.toString(
                                        Long.parseLong(sample.get(0).cell(column)) + i)));
    }

    /** Whether most rows share their time with a neighbour, and this column tells all of those apart. */
    private boolean separatesRowsOfOneTime(int column) {
        List<Integer> repeats = IntStream.range(1, sample.size())
                .filter(i -> time.textOf(sample.get(i)).equals(time.textOf(sample.get(i - 1))))
                .boxed()
                .toList();
        return repeats.size() * 3 > sample.size()
                && repeats.stream()
                        .noneMatch(i -> sample.get(i)
                                .cell(column)
                                .equals(sample.get(i - 1).cell(column)));
    }

    /** Whether many rows repeat a time and item, and this column, with a few recurring labels, tells them all apart. */
    private boolean tellsSeriesApart(List<Integer> itemColumns, int column) {
        String name = Cells.plain(names.get(column));
        boolean isLabel = kinds.get(column) == Kind.TEXT
                ? !REMARK_NAME.matcher(name).matches() && !isValueName(name)
                : names.get(column).matches("(?i:.*[ _]id)|.*[a-z]I[dD]");
        if (!isLabel || sample.isEmpty()) {
            return false;
        }
        Function<Row, List<String>> timeAndItem = row -> Stream.concat(
                        Stream.of(time.textOf(row)), itemColumns.stream().map(row::cell))
                .toList();
        return distinct(timeAndItem) * 3 <= sample.size() * 2L
                && distinct(row -> row.cell(column)) * 2 <= sample.size()
                && distinct(row -> List.of(timeAndItem.apply(row), row.cell(column))) == sample.size();
    }

    private long distinct(Function<Row, ?> part) {
        return sample.stream().map(part).distinct().count();
    }

    private String reference(int column) {
        return names.get(column).isEmpty() ? Integer.toString(column + 1) : names.get(column);
    }

    private List<Integer> one(List<Integer> candidates) {
        if (candidates.size() > 1) {
            List<String> references = candidates.stream().map(this::reference).toList();
            throw new BadInputException("the columns " + Words.list(references) + " could each name the item;"
                    + " pick one with --item-column, or join them with --item-column " + String.join(",", references));
        }
        return candidates;
    }

    private List<Integer> given(List<String> references, String flag) {
        return references.stream()
                .map(reference -> Cells.require(names, reference, flag))
                .toList();
    }

    private Kind kindOf(int column) {
        int numbers = 0;
        int texts = 0;
        for (Row row : sample) {
            String cell = row.cell(column);
            if (NumberCells.isNumber(cell) || NumberCells.isNotFinite(cell)) {
                numbers++;
            } else if (!NumberCells.isMissing(cell)) {
                texts++;
            }
        }
        return texts > numbers ? Kind.TEXT : numbers > 0 ? Kind.NUMBERS : Kind.EMPTY;
    }
}
