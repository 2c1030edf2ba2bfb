package io.polyband.table;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record of a table.
 *
 * @param key the cells of the key columns. With none, a faulty row stands for a doubt about the whole table.
 * @param ts when it takes effect, or {@link #FROM_START}
 * @param origin where on a topic it came from
 * @param fault why it cannot be read. Its cells are then those that could be, and else those of the row before it.
 */
public record TableRow(
        String table,
        Kind kind,
        List<String> key,
        Map<String, String> cells,
        long ts,
        Origin origin,
        @Nullable String fault)
        implements Serializable {

    public static final long FROM_START = Long.MIN_VALUE;

    /** What a record does. All but the first two concern every lane. */
    public enum Kind {
        PUT,
        DELETE,
        /** Deletes the rows that came with the same record key. */
        TOMBSTONE,
        /** Makes the rows faulty that came with the same record key. */
        SPOIL,
        /** Deletes all rows. */
        TRUNCATE,
        /** Deletes its partition's rows at once, and those that wait, as it is read anew. */
        RESET,
        /** Makes the rows from its partition faulty, as later records of them may have been deleted unread. */
        LOSS
    }

    /**
     * A record's place on its topic.
     *
     * @param recordKey its Kafka key, as text
     * @param dated whether it states its own time. Two such records of a row go by time, and any others by their order.
     */
    public record Origin(int partition, @Nullable String recordKey, boolean dated) implements Serializable {
        public static final Origin FILE = new Origin(-2, null, false);
        public static final Origin EVERYWHERE = new Origin(-1, null, false);
    }

    /** A record for all lanes. */
    public static TableRow forAll(String table, Kind kind, long ts, Origin origin) {
        return new TableRow(table, kind, List.of(), Map.of(), ts, origin, null);
    }

    public boolean isForAllLanes() {
        return kind != Kind.PUT && kind != Kind.DELETE;
    }

    /** The same for all records of one row, and different for all others. */
    public String identity() {
        StringBuilder identity = new StringBuilder(table);
        key.forEach(
                cell -> identity.append(' ').append(cell.length()).append(':').append(cell));
        return identity.toString();
    }

    public TableRow faulty(String reason) {
        return new TableRow(table, Kind.PUT, key, cells, ts, origin, reason);
    }

    /** The same record, to take effect in the order of its topic at a later time. */
    TableRow heldUntil(long later) {
        return new TableRow(
                table, kind, key, cells, later, new Origin(origin.partition(), origin.recordKey(), false), fault);
    }

    /** A faulty row keeps the cells of the one before it that it lacks, so that its instances can still be found. */
    TableRow after(@Nullable TableRow before) {
        if (fault == null || before == null) {
            return this;
        }
        Map<String, String> known = new HashMap<>(before.cells);
        known.putAll(cells);
        return new TableRow(table, kind, key, known, ts, origin, fault);
    }
}
