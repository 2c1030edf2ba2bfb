package io.polyband.epoch;

import static java.util.Objects.requireNonNull;

import io.polyband.family.FamilyChange;
import io.polyband.input.BadInputException;
import io.polyband.query.From;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.table.TableRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Knows the families in force, which concern every stage, and holds back the queries that are to take effect later.
 * Plain queries pass through it to their planners.
 *
 * <p>Instances are not saved. A run opens the saved families again, which gives the instances that there were, and only
 * then makes its changes. So each instance that is gone gets its last result. Not thread-safe.
 */
public final class Catalog {

    /** A family, and whether it came through the queries topic. */
    public record Entry(QueryChange definition, boolean live) {}

    /**
     * Where a table's rows come from.
     *
     * @param topic empty for a file
     */
    public record Table(String id, String topic, List<String> key) implements Serializable {}

    /**
     * What a catalog must remember through a restart.
     *
     * @param closed the families whose end has not been published
     */
    public record Saved(List<Entry> families, List<Entry> closed, List<QueryChange> scheduled, List<Table> tables) {
        public static final Saved NONE = new Saved(List.of(), List.of(), List.of(), List.of());
    }

    /** What takes effect at an epoch's beginning. */
    record Changes(List<QueryChange> queries, List<FamilyChange> families) {}

    private record Open(int number, Entry entry) {}

    private final List<Query> file;
    private final List<Table> tables;
    private final Map<String, Open> families = new LinkedHashMap<>();
    private final List<Entry> closed = new ArrayList<>();
    private final NavigableMap<Long, Map<String, QueryChange>> scheduled = new TreeMap<>();
    private final Map<String, NavigableSet<Long>> timesById = new HashMap<>();
    private final List<QueryChange> records = new ArrayList<>();
    private @Nullable Saved saved;
    private Changes changes = new Changes(new ArrayList<>(), new ArrayList<>());
    private int numbers;

    /** It throws a {@link BadInputException} if a table cannot carry on from its saved rows. */
    public Catalog(List<Query> file, List<Table> tables, Saved saved) {
        this.file = file.stream().filter(Query::isFamily).toList();
        this.tables = tables;
        this.saved = saved;
        for (Table table : tables) {
            if (!table.topic().isEmpty()
                    && !saved.tables().contains(table)
                    && saved.tables().stream().anyMatch(old -> old.topic().equals(table.topic()))) {
                throw new BadInputException(
                        "the saved state has read the topic '%s' for a table with another id or key than '%s' has now. Run the job once without that table, so that it is read anew"
                                .formatted(table.topic(), table.id()));
            }
        }
    }

    /** As of the latest epoch, or as it was saved if the run has not started. */
    public Saved state() {
        return saved != null
                ? saved
                : new Saved(
                        families.values().stream().map(Open::entry).toList(),
                        List.copyOf(closed),
                        scheduled.values().stream()
                                .flatMap(due -> due.values().stream())
                                .toList(),
                        tables);
    }

    void accept(QueryChange record) {
        records.add(record);
    }

    boolean hasRecords() {
        return !records.isEmpty();
    }

    /** Opens the run, and returns the records that empty the tables which are to be read anew. */
    List<TableRow> start(@Nullable List<String> onlyIds) {
        Saved earlier = requireNonNull(saved);
        saved = null;
        Set<String> inFile = file.stream().map(Query::id).collect(Collectors.toSet());
        Predicate<String> known = onlyIds == null ? id -> true : new HashSet<>(onlyIds)::contains;
        for (Entry entry : earlier.closed()) {
            put(entry);
            close(entry.definition().id());
        }
        for (Entry entry : earlier.families()) {
            String id = entry.definition().id();
            put(entry);
            if (entry.live() ? !known.test(id) || !hasItsTable(entry) : !inFile.contains(id)) {
                close(id);
            }
        }
        file.forEach(family -> put(new Entry(QueryChange.put(family), false)));
        earlier.scheduled().stream().filter(change -> known.test(change.id())).forEach(this::schedule);
        return earlier.tables().stream()
                .filter(table -> table.topic().isEmpty() || !tables.contains(table))
                .map(table -> TableRow.forAll(
                        table.id(), TableRow.Kind.RESET, TableRow.FROM_START, TableRow.Origin.EVERYWHERE))
                .toList();
    }

    /** The changes of an epoch that begins at {@code from}. */
    Changes take(long from) {
        applyScheduled(from);
        for (QueryChange record : records) {
            schedule(record);
            if (record.query() == null) {
                apply(record);
            }
            applyScheduled(from);
        }
        records.clear();
        Changes taken = changes;
        changes = new Changes(new ArrayList<>(), new ArrayList<>());
        return taken;
    }

    /** When the first query that waits is to take effect, or {@link Long#MAX_VALUE}. */
    long nextDue() {
        return scheduled.isEmpty() ? Long.MAX_VALUE : scheduled.firstKey();
    }

    /** Hears that all changes so far are published with the latest epoch. */
    void published() {
        closed.clear();
    }

    /** A record takes the place of those for its id that would take effect no sooner. A refusal only marks them. */
    private void schedule(QueryChange record) {
        Query query = record.query();
        long at = query == null ? Query.AT_ONCE : query.effectiveAt();
        NavigableSet<Long> times = timesById.computeIfAbsent(record.id(), id -> new TreeSet<>());
        for (long later : List.copyOf(times.tailSet(at, true))) {
            Map<String, QueryChange> due = requireNonNull(scheduled.get(later));
            if (query == null && record.refused() != null) {
                due.compute(record.id(), (id, waiting) -> record.after(waiting));
            } else {
                QueryChange cancelled = requireNonNull(due.remove(record.id()));
                if (query == null) {
                    // A run that failed may have come to its time, so it must begin in order to be removed.
                    apply(cancelled);
                }
                times.remove(later);
                scheduled.remove(later, Map.of());
            }
        }
        if (query != null) {
            times.add(at);
            scheduled.computeIfAbsent(at, first -> new LinkedHashMap<>()).put(record.id(), record);
        }
        timesById.remove(record.id(), Set.of());
    }

    private void applyScheduled(long from) {
        while (nextDue() <= from) {
            Map.Entry<Long, Map<String, QueryChange>> due = scheduled.pollFirstEntry();
            for (QueryChange change : due.getValue().values()) {
                requireNonNull(timesById.get(change.id())).remove(due.getKey());
                timesById.remove(change.id(), Set.of());
                apply(change);
            }
        }
    }

    private void apply(QueryChange record) {
        Open open = families.get(record.id());
        if (open != null && !open.entry().live()) {
            return;
        }
        QueryChange change = open == null ? record : record.after(open.entry().definition());
        if (change.query() != null && change.query().isFamily()) {
            put(new Entry(change, true));
            changes.queries().add(QueryChange.remove(change.id()));
        } else {
            close(change.id());
            changes.queries().add(change);
        }
    }

    private void put(Entry entry) {
        QueryChange definition = entry.definition();
        Open before = families.get(definition.id());
        if (before == null || !before.entry().equals(entry)) {
            changes.families().add(new FamilyChange(numbers, definition.query(), definition.refused()));
            close(definition.id());
            families.put(definition.id(), new Open(numbers++, entry));
        }
    }

    private void close(String id) {
        Open open = families.remove(id);
        if (open != null) {
            changes.families().add(FamilyChange.close(open.number()));
            closed.add(open.entry());
        }
    }

    private boolean hasItsTable(Entry entry) {
        From from = requireNonNull(requireNonNull(entry.definition().query()).from());
        return from.isTicks()
                || tables.stream()
                        .anyMatch(table ->
                                table.id().equals(from.source()) && table.key().equals(from.key()));
    }
}
