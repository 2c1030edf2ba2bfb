package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.coordinator.Result;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All queries: those of the file in its order, then the others as they became known. */
final class QueryTable {
    /** The queries share this many points of history, about 50 MB. */
    private static final int ALL_POINTS = 2_000_000;

    private static final int MOST_POINTS = 1_000;
    private static final int FEWEST_POINTS = 16;

    /** The last record of this many removed queries is kept for the JSON route. */
    private static final int REMOVED_KEPT = 1_000;

    private final Map<String, QueryRow> rows = new LinkedHashMap<>();
    private final Set<String> inFile = new HashSet<>();
    private final Set<String> gone = new LinkedHashSet<>();

    /** Each version of each family, by its digest. A family has no row, but its instances have. */
    private final Map<String, Query> families = new HashMap<>();

    /** For each item, the number of queries that read it. */
    private final NavigableMap<String, Integer> readers = new TreeMap<>();

    QueryTable(List<Query> file) {
        for (Query query : file) {
            define(query.id(), query);
            inFile.add(query.id());
        }
    }

    /** A record of the queries topic, where null is a tombstone. As in the job, it cannot touch a query of the file. */
    void define(String id, @Nullable Query query) {
        if (!inFile.contains(id)) {
            if (query != null && query.isFamily()) {
                families.put(Digest.of(query), query);
            }
            QueryRow row = rows.computeIfAbsent(id, QueryRow::new);
            row.items().forEach(item -> readers.merge(item, -1, (count, less) -> count == 1 ? null : count + less));
            row.define(query != null && query.isFamily() ? null : query);
            row.items().forEach(item -> readers.merge(item, 1, Integer::sum));
            forgetOldest(row);
        }
    }

    void add(Result result, byte[] record) {
        QueryRow row = rows.computeIfAbsent(result.query(), QueryRow::new);
        row.add(result, record, Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, ALL_POINTS / rows.size())));
        forgetOldest(row);
    }

    private void forgetOldest(QueryRow changed) {
        if (!changed.isGone() || changed.isDefined()) {
            gone.remove(changed.id());
        } else if (!changed.hasResult()) {
            rows.remove(changed.id());
        } else if (gone.add(changed.id()) && gone.size() > REMOVED_KEPT) {
            String oldest = gone.iterator().next();
            gone.remove(oldest);
            rows.remove(oldest);
        }
    }

    /** The items that some query reads. */
    SortedSet<String> items() {
        return readers.navigableKeySet();
    }

    Optional<QueryRow> find(String id) {
        return Optional.ofNullable(rows.get(id));
    }

    /** Writes the counts by status, the page of the list, and the query to plot, which it returns. */
    Optional<QueryRow> write(ObjectNode json, Selection selection) {
        List<QueryRow> present =
                rows.values().stream().filter(row -> !row.isGone()).toList();
        Map<String, Integer> statuses = new TreeMap<>();
        present.forEach(row -> statuses.merge(row.status(), 1, Integer::sum));
        ObjectNode counts = json.putObject("statuses");
        statuses.forEach(counts::put);
        List<QueryRow> matches = present.stream()
                .filter(row ->
                        row.passes(selection.status()) && selection.queries().matches(row.id()))
                .toList();
        selection.queries().write(json.putObject("queries"), matches, QueryRow::writeLine);
        Optional<QueryRow> selected =
                find(selection.query()).or(() -> matches.stream().findFirst());
        selected.ifPresent(row -> row.writeDetail(json.putObject("selected"), families::get));
        return selected;
    }
}
