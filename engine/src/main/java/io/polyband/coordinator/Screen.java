package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Products;
import io.polyband.filter.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells in a few nanoseconds that a statement leaves a query's last result true, for queries that are {@link Products}.
 * It never publishes: a query that it cannot clear is evaluated in full, and then {@linkplain #reset reset}.
 *
 * <p>With its items at x ± a and y ± b, a term lies within w·x·y ± |w|·(|x|·b + |y|·a + a·b). For each query, two
 * numbers hold the room between the sum of these intervals and the ends of its last result. A statement walks its item's
 * terms, which lie side by side in arrays, and adds its change to both. Each update also gives up {@link #ROUNDING} of
 * all that went into it, so the rooms are never too large. A number that is missing or extreme is held as NaN, which
 * clears nothing. Not thread-safe.
 */
final class Screen {
    /** Well above the rounding of a weight, of an update, and of a statement's own ends. */
    private static final double ROUNDING = 0x1p-40;

    /** Where the factor 1 is held in {@link #stated}. */
    private static final int ONE = 0;

    /** The terms in which an item is a factor. */
    static final class Column {
        private final int at;
        private int size;

        /** For each term, the place of its query in {@link #rooms} and that of its other factor in {@link #stated}. */
        private int[] places = new int[2];

        private double[] weights = new double[1];

        /** For each term, which of its query's factors this item is. */
        private int[] factors = new int[1];

        private Column(int at) {
            this.at = at;
        }
    }

    /** A query's part of the screen. */
    static final class Row {
        private final StandingQuery query;
        private final Products products;
        private final int at;

        /** For each factor, its index in its item's column. */
        private final int[] indexes;

        private Row(StandingQuery query, Products products, int at) {
            this.query = query;
            this.products = products;
            this.at = at;
            indexes = new int[2 * products.size()];
        }
    }

    private final Consumer<StandingQuery> uncleared;
    private final Deque<Integer> freeItems = new ArrayDeque<>();
    private final Deque<Integer> freeRows = new ArrayDeque<>();
    private final List<@Nullable Row> rows = new ArrayList<>();

    /** Each item's value and band. */
    private double[] stated = {1, 0};

    private int statedEnd = stated.length;

    /** Each query's room below and above. */
    private double[] rooms = new double[2];

    /** A screen that hands over each query that it cannot clear, perhaps more than once. */
    Screen(Consumer<StandingQuery> uncleared) {
        this.uncleared = uncleared;
    }

    /** Adds a query. It is not cleared until it has been reset. */
    Row add(StandingQuery query, Products products) {
        if (freeRows.isEmpty()) {
            freeRows.push(2 * rows.size());
            rows.add(null);
            rooms = withRoom(rooms, 2 * rows.size());
        }
        Row row = new Row(query, products, freeRows.pop());
        rows.set(row.at / 2, row);
        rooms[row.at] = Double.NaN;
        for (int factor = 0; factor < row.indexes.length; factor++) {
            if (products.slot(factor) != Products.ONE) {
                append(column(row, factor), row, factor);
            }
        }
        return row;
    }

    void remove(Row row) {
        for (int factor = 0; factor < row.indexes.length; factor++) {
            if (row.products.slot(factor) != Products.ONE) {
                Input input = row.query.inputs[row.products.slot(factor)];
                Column column = column(row, factor);
                moveLastTo(row.indexes[factor], column);
                if (column.size == 0) {
                    freeItems.push(column.at);
                    input.column = null;
                }
            }
        }
        rows.set(row.at / 2, null);
        freeRows.push(row.at);
    }

    /** Moves an item to its new statement. */
    void move(Column column, Statement statement) {
        double before = stated[column.at];
        double bandBefore = stated[column.at + 1];
        place(column, statement);
        double value = stated[column.at];
        double band = stated[column.at + 1];
        double step = value - before;
        double magnitudeStep = Math.abs(value) - Math.abs(before);
        double bandStep = band - bandBefore + ROUNDING * (Math.abs(value) + Math.abs(before) + band + bandBefore);
        int[] places = column.places;
        double[] weights = column.weights;
        for (int index = 0; index < column.size; index++) {
            int room = places[2 * index];
            double other = stated[places[2 * index + 1]];
            double otherBand = stated[places[2 * index + 1] + 1];
            double shift = weights[index] * other * step;
            double growth =
                    Math.abs(weights[index]) * (magnitudeStep * otherBand + (Math.abs(other) + otherBand) * bandStep);
            double below = (rooms[room] + shift - growth) * (1 - ROUNDING);
            double above = (rooms[room + 1] - shift - growth) * (1 - ROUNDING);
            rooms[room] = below;
            rooms[room + 1] = above;
            if (!(below >= 0 && above >= 0)) {
                uncleared.accept(rowAt(room).query);
            }
        }
    }

    /** Hands over each query that reads an item, perhaps more than once. */
    void forEachReader(Column column, Consumer<StandingQuery> action) {
        for (int index = 0; index < column.size; index++) {
            action.accept(rowAt(column.places[2 * index]).query);
        }
    }

    /** Clears a query from now on while it stays within {@code value} ± {@code error}. With NaN it is never cleared. */
    void reset(Row row, double value, double error) {
        double middle = 0;
        double radius = 0;
        double size = Math.abs(value) + error;
        for (int term = 0; term < row.products.size(); term++) {
            int first = placeOf(row, 2 * term);
            int second = placeOf(row, 2 * term + 1);
            double weight = row.products.weight(term);
            double reach = Math.abs(stated[second]) + stated[second + 1];
            middle += weight * stated[first] * stated[second];
            radius += Math.abs(weight) * (Math.abs(stated[first]) * stated[second + 1] + reach * stated[first + 1]);
            size += Math.abs(weight) * (Math.abs(stated[first]) + stated[first + 1]) * reach;
        }
        double room = error - radius - ROUNDING * size;
        rooms[row.at] = room + (middle - value);
        rooms[row.at + 1] = room - (middle - value);
    }

    private void place(Column column, @Nullable Statement statement) {
        boolean moderate =
                statement != null && Products.isModerate(statement.value()) && Products.isModerate(statement.band());
        stated[column.at] = statement != null && moderate ? statement.value() : Double.NaN;
        stated[column.at + 1] = statement == null ? 0 : statement.band();
    }

    private int placeOf(Row row, int factor) {
        return row.products.slot(factor) == Products.ONE ? ONE : column(row, factor).at;
    }

    private Column column(Row row, int factor) {
        Input input = row.query.inputs[row.products.slot(factor)];
        if (input.column == null) {
            if (freeItems.isEmpty()) {
                freeItems.push(statedEnd);
                statedEnd += 2;
                stated = withRoom(stated, statedEnd);
            }
            input.column = new Column(freeItems.pop());
            place(input.column, input.statement());
        }
        return input.column;
    }

    private void append(Column column, Row row, int factor) {
        int index = column.size++;
        if (index == column.weights.length) {
            column.places = Arrays.copyOf(column.places, 4 * index);
            column.weights = Arrays.copyOf(column.weights, 2 * index);
            column.factors = Arrays.copyOf(column.factors, 2 * index);
        }
        column.places[2 * index] = row.at;
        column.places[2 * index + 1] = placeOf(row, factor ^ 1);
        column.weights[index] = row.products.weight(factor / 2);
        column.factors[index] = factor;
        row.indexes[factor] = index;
    }

    private void moveLastTo(int index, Column column) {
        int last = --column.size;
        System.arraycopy(column.places, 2 * last, column.places, 2 * index, 2);
        column.weights[index] = column.weights[last];
        column.factors[index] = column.factors[last];
        rowAt(column.places[2 * index]).indexes[column.factors[index]] = index;
    }

    private Row rowAt(int place) {
        return requireNonNull(rows.get(place / 2));
    }

    private static double[] withRoom(double[] array, int length) {
        return array.length >= length ? array : Arrays.copyOf(array, 2 * length);
    }
}
