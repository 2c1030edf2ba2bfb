package io.polyband.cli.items;

import static java.util.Objects.requireNonNull;

import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.family.TickPatterns;
import io.polyband.input.BadInputException;
import io.polyband.job.table.TableFiles;
import io.polyband.query.Query;
import io.polyband.table.TableRow;
import io.polyband.table.Tables;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which queries read which items, and which rows the instances have. It follows the job's queries and tables. Not thread-safe. */
public final class Readership {
    /** A family in force, and for one from a table its instances' rows. */
    private record Open(
            int number, Family family, @Nullable TickPatterns patterns, Map<String, Set<List<String>>> rows) {}

    private final Vocabulary vocabulary;
    private final Set<String> inFile = new HashSet<>();
    private final Map<String, Query> queries = new LinkedHashMap<>();
    private final Map<String, Open> families = new LinkedHashMap<>();
    private final Map<Integer, Open> byNumber = new HashMap<>();

    /** By item, its readers and how often each reads it. A family from ticks is found by its patterns instead. */
    private final Map<String, Map<String, Integer>> readers = new HashMap<>();

    /** By id, the queries that wait for their time, in its order. */
    private final Map<String, NavigableMap<Long, Query>> waiting = new HashMap<>();

    private final BiConsumer<String, @Nullable Query> changes;
    private final Tables tables = new Tables(IntStream.of(0), identity -> 0, this::changeRow);
    private long time = TableRow.FROM_START;
    private int versions;

    /**
     * Of the tables in files, it knows those that have been loaded.
     *
     * @param changes hears each live query as it takes effect, or with null that it goes
     */
    public Readership(Config config, BiConsumer<String, @Nullable Query> changes) {
        this.changes = changes;
        vocabulary = config.vocabulary();
        config.queries().forEach(query -> {
            define(query.id(), query);
            inFile.add(query.id());
        });
        TableFiles.recordsOf(config.tables()).forEach(tables::offer);
    }

    /** Takes a record of the queries topic. As in the job, it cannot touch the file's queries, and an invalid one changes nothing. */
    public void acceptQuery(String id, byte @Nullable [] record) {
        if (inFile.contains(id)) {
            return;
        }
        Query query;
        try {
            query = record == null ? null : QueryJson.read(id, record, vocabulary);
        } catch (BadInputException deadLetter) {
            return;
        }
        if (query == null || query.effectiveAt() <= time) {
            waiting.remove(id);
            change(id, query);
        } else {
            NavigableMap<Long, Query> own = waiting.computeIfAbsent(id, first -> new TreeMap<>());
            own.tailMap(query.effectiveAt(), true).clear();
            own.put(query.effectiveAt(), query);
        }
    }

    public void accept(TableRow record) {
        tables.offer(record);
    }

    /** Lets the queries and the tables' records up to a time take effect. */
    public void advance(long until) {
        waiting.forEach((id, own) -> {
            own.headMap(until, true).values().forEach(query -> change(id, query));
            own.headMap(until, true).clear();
        });
        waiting.values().removeIf(Map::isEmpty);
        tables.advance(time, Math.max(time, until));
        time = Math.max(time, until);
    }

    public List<Family> families() {
        return families.values().stream().map(Open::family).toList();
    }

    /** The items that queries and rows name. */
    Set<String> named() {
        return readers.keySet();
    }

    /** The queries and instances that read an item; or the family, where all its instances do. */
    Set<String> readersOf(String item) {
        Set<String> found =
                new LinkedHashSet<>(readers.getOrDefault(item, Map.of()).keySet());
        families.forEach((id, open) -> Stream.ofNullable(open.patterns())
                .flatMap(patterns -> patterns.fits(item).stream())
                .forEach(fit -> found.add(Objects.requireNonNullElse(fit.instance(), id))));
        return found;
    }

    /** The cells of an instance's rows. Those from ticks are found among the items that are read. */
    Collection<List<String>> rowsOf(Family family, String instance, Stream<String> readItems) {
        Open open = families.get(family.query().id());
        if (open == null || !open.family().digest().equals(family.digest())) {
            return List.of();
        }
        TickPatterns patterns = open.patterns();
        if (patterns == null) {
            return open.rows().getOrDefault(instance, Set.of());
        }
        return readItems
                .flatMap(item -> patterns.fits(item).stream())
                .filter(fit -> instance.equals(fit.instance()))
                .flatMap(fit -> Stream.ofNullable(fit.cells()))
                .distinct()
                .filter(cells -> patterns.faultOf(cells) == null)
                .toList();
    }

    private void change(String id, @Nullable Query query) {
        define(id, query);
        changes.accept(id, query);
    }

    private void define(String id, @Nullable Query query) {
        Query before = query == null ? queries.remove(id) : queries.put(id, query);
        Open closed = families.remove(id);
        if (closed != null) {
            byNumber.remove(closed.number());
            tables.change(List.of(FamilyChange.close(closed.number())), time);
            count(closed.family().fixedItems(), id, -1);
            closed.rows().forEach((instance, rows) -> rows.forEach(cells -> countRow(closed, instance, cells, -1)));
        } else if (before != null) {
            count(before.compile().items(), id, -1);
        }
        if (query != null && query.isFamily()) {
            Family family = new Family(query);
            Open open = new Open(
                    versions++, family, family.from().isTicks() ? new TickPatterns(family) : null, new HashMap<>());
            families.put(id, open);
            byNumber.put(open.number(), open);
            count(family.fixedItems(), id, 1);
            tables.change(List.of(new FamilyChange(open.number(), query, null)), time);
        } else if (query != null) {
            count(query.compile().items(), id, 1);
        }
    }

    private void changeRow(@Nullable String instance, RowChange row) {
        if (instance != null && row.fault() == null) {
            Open open = requireNonNull(byNumber.get(row.family()));
            Set<List<String>> rows = open.rows().computeIfAbsent(instance, first -> new LinkedHashSet<>(2));
            if (row.adds() ? rows.add(row.cells()) : rows.remove(row.cells())) {
                countRow(open, instance, row.cells(), row.adds() ? 1 : -1);
            }
            open.rows().remove(instance, Set.of());
        }
    }

    private void countRow(Open open, String instance, List<String> cells, int by) {
        count(open.family().itemsOf(cells), instance, by);
    }

    private void count(List<String> items, String reader, int by) {
        for (String item : items) {
            Map<String, Integer> own = readers.computeIfAbsent(item, first -> new LinkedHashMap<>(2));
            own.merge(reader, by, (count, more) -> count + more == 0 ? null : count + more);
            readers.remove(item, Map.of());
        }
    }
}
