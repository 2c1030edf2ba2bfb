package io.polyband.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lane's rows of all tables, and its records that wait for the clock. Not thread-safe. */
public final class TableLane {
    /** For how long of event time a deletion is remembered, so that an older record that comes late cannot undo it. */
    private static final long DELETION_MEMORY_MS = 3_600_000;

    private static final String LOST =
            "later records of its topic were deleted unread, and it has not been written since";

    /** Hears that a row has changed. Either side is null where there is no row. */
    interface Listener {
        void changed(@Nullable TableRow before, @Nullable TableRow after, long ts, boolean late);
    }

    private final Map<String, TableRow> rows = new LinkedHashMap<>();
    private final Map<String, Set<String>> byRecordKey = new HashMap<>();
    private final NavigableMap<Long, List<TableRow>> waiting = new TreeMap<>();
    private final Deque<TableRow> deletions = new ArrayDeque<>();

    /** By row and by partition, the time of the newest waiting record that goes by its order. */
    private final Map<String, Long> orderedUntil = new HashMap<>();

    private Set<String> unsaved = new HashSet<>();
    private boolean waitingChanged;

    /** Takes a record, in the order of its partition. */
    public void offer(TableRow offered) {
        if (offered.kind() == TableRow.Kind.RESET) {
            waiting.values().forEach(records -> records.removeIf(record -> covers(offered, record)));
            orderedUntil.keySet().removeIf(name -> name.startsWith(offered.table() + " "));
        }
        long earliest = orderedUntil.getOrDefault(
                offered.origin().dated() ? offered.identity() : partitionOf(offered), TableRow.FROM_START);
        TableRow record = offered.ts() < earliest ? offered.heldUntil(earliest) : offered;
        if (!record.origin().dated() && record.ts() != TableRow.FROM_START) {
            orderedUntil.put(record.identity(), record.ts());
            orderedUntil.merge(partitionOf(record), record.ts(), Math::max);
        }
        waiting.computeIfAbsent(record.ts(), ts -> new ArrayList<>(1)).add(record);
        waitingChanged = true;
    }

    /** Takes back a saved row. */
    public void restore(TableRow row) {
        store(row.identity(), row);
        unsaved.clear();
    }

    /** Names each row that has gone since the last call, and hands over each that has changed. */
    public void snapshotChanges(Consumer<String> remove, Consumer<TableRow> store) {
        for (String identity : unsaved) {
            TableRow row = rows.get(identity);
            if (row == null) {
                remove.accept(identity);
            } else {
                store.accept(row);
            }
        }
        unsaved = new HashSet<>();
    }

    /** The waiting records, to be offered again after a restore; null if they are as at the last call. */
    public @Nullable List<TableRow> snapshotWaiting() {
        boolean changed = waitingChanged;
        waitingChanged = false;
        return !changed
                ? null
                : waiting.values().stream()
                        .flatMap(List::stream)
                        .filter(record -> !record.origin().equals(TableRow.Origin.FILE))
                        .toList();
    }

    /** Lets every record take effect, whatever its time, and gives a table's rows. */
    public Stream<TableRow> settle(String table) {
        advance(TableRow.FROM_START, Long.MAX_VALUE - 1, (before, after, ts, late) -> {});
        unsaved.clear();
        return rowsOf(table);
    }

    /** The time of the first waiting record, or {@link Long#MAX_VALUE}. */
    long next() {
        return waiting.isEmpty() ? Long.MAX_VALUE : waiting.firstKey();
    }

    Stream<TableRow> rowsOf(String table) {
        return rows.values().stream()
                .filter(row -> row.kind() == TableRow.Kind.PUT && row.table().equals(table));
    }

    /** Lets the records up to {@code until} take effect, none of them before {@code from}. */
    void advance(long from, long until, Listener listener) {
        while (next() <= until) {
            waitingChanged = true;
            for (TableRow record : waiting.pollFirstEntry().getValue()) {
                orderedUntil.remove(record.identity(), record.ts());
                orderedUntil.remove(partitionOf(record), record.ts());
                apply(record, Math.max(from, record.ts()), listener);
            }
        }
        while (!deletions.isEmpty() && deletions.peek().ts() + DELETION_MEMORY_MS < from) {
            TableRow deletion = deletions.remove();
            if (deletion.equals(rows.get(deletion.identity()))) {
                store(deletion.identity(), null);
            }
        }
    }

    private void apply(TableRow record, long at, Listener listener) {
        boolean late = record.ts() != TableRow.FROM_START && record.ts() < at;
        BiConsumer<TableRow, @Nullable TableRow> replace = (before, after) -> {
            store(before.identity(), after);
            listener.changed(before, after, at, late);
        };
        switch (record.kind()) {
            case PUT, DELETE -> {
                TableRow before = rows.get(record.identity());
                if (before == null
                        || !(before.origin().dated() && record.origin().dated() && record.ts() < before.ts())) {
                    boolean puts = record.kind() == TableRow.Kind.PUT;
                    TableRow after = record.after(before);
                    store(record.identity(), puts || record.origin().dated() ? after : null);
                    listener.changed(
                            before == null || before.kind() == TableRow.Kind.DELETE ? null : before,
                            puts ? after : null,
                            at,
                            late);
                }
            }
            case TOMBSTONE, SPOIL ->
                List.copyOf(byRecordKey.getOrDefault(aliasOf(record), Set.of())).stream()
                        .map(identity -> requireNonNull(rows.get(identity)))
                        .forEach(
                                row -> replace.accept(row, record.fault() == null ? null : row.faulty(record.fault())));
            case TRUNCATE, RESET -> {
                rowsOf(record.table())
                        .filter(row -> covers(record, row))
                        .toList()
                        .forEach(row -> replace.accept(row, null));
                deletions.stream()
                        .filter(deletion -> covers(record, deletion) && deletion.equals(rows.get(deletion.identity())))
                        .forEach(deletion -> store(deletion.identity(), null));
            }
            case LOSS ->
                rowsOf(record.table())
                        .filter(row -> covers(record, row) && row.fault() == null)
                        .toList()
                        .forEach(row -> replace.accept(row, row.faulty(LOST)));
        }
    }

    private void store(String identity, @Nullable TableRow row) {
        TableRow before = row == null ? rows.remove(identity) : rows.put(identity, row);
        unsaved.add(identity);
        if (before != null && before.origin().recordKey() != null) {
            byRecordKey.computeIfPresent(
                    aliasOf(before),
                    (alias, identities) -> identities.remove(identity) && identities.isEmpty() ? null : identities);
        }
        if (row != null && row.kind() == TableRow.Kind.DELETE) {
            deletions.add(row);
        } else if (row != null && row.origin().recordKey() != null) {
            byRecordKey
                    .computeIfAbsent(aliasOf(row), alias -> new LinkedHashSet<>(2))
                    .add(identity);
        }
    }

    /** What was lost or made anew concerns one partition, since another's reader may be well ahead. */
    private static boolean covers(TableRow record, TableRow row) {
        int partition = record.origin().partition();
        return record.table().equals(row.table())
                && (record.kind() == TableRow.Kind.TRUNCATE
                        || partition == TableRow.Origin.EVERYWHERE.partition()
                        || partition == row.origin().partition());
    }

    private static String aliasOf(TableRow record) {
        return record.table() + " " + record.origin().recordKey();
    }

    private static String partitionOf(TableRow record) {
        return record.table() + " #" + record.origin().partition();
    }
}
