package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.coordinator.Result;
import io.polyband.family.Family;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All queries and instances: those of the file in its order, then the others as they became known. */
final class QueryTable {
    /** The queries share this many points of history, about 50 MB. */
    private static final int ALL_POINTS = 2_000_000;

    private static final int MOST_POINTS = 1_000;
    private static final int FEWEST_POINTS = 16;

    /** The last record of this many removed queries is kept for the JSON route. */
    private static final int REMOVED_KEPT = 1_000;

    private final Map<String, QueryRow> rows = new LinkedHashMap<>();
    private final Set<String> gone = new LinkedHashSet<>();

    /** Each version of each family, by its digest. A family has no row, but its instances have. */
    private final Map<String, Family> families = new HashMap<>();

    QueryTable(List<Query> file) {
        file.forEach(query -> define(query.id(), query));
    }

    /** Takes a query, or with null its removal. */
    void define(String id, @Nullable Query query) {
        if (query != null && query.isFamily()) {
            Family family = new Family(query);
            families.put(family.digest(), family);
        }
        QueryRow row = rows.computeIfAbsent(id, this::newRow);
        row.define(query != null && query.isFamily() ? null : query);
        forgetOldest(row);
    }

    void add(Result result, byte[] record) {
        QueryRow row = rows.computeIfAbsent(result.query(), this::newRow);
        row.add(result, record, Math.max(FEWEST_POINTS, Math.min(MOST_POINTS, ALL_POINTS / rows.size())));
        forgetOldest(row);
    }

    /** A run publishes every query that it has. What is left of earlier ones, after a start without state, says nothing of today. */
    void forgetRunsBefore(long run) {
        rows.values().stream()
                .filter(row -> row.forgetResultBefore(run))
                .toList()
                .forEach(this::forgetOldest);
    }

    Optional<QueryRow> find(String id) {
        return Optional.ofNullable(rows.get(id));
    }

    /** Writes the counts by status, the page of the list, and the query to plot, which it returns. */
    Optional<QueryRow> write(ObjectNode json, Selection selection, List<Family> inForce) {
        List<QueryRow> present = present();
        QueryRow.countByStatus(present).forEach(json.putObject("statuses")::put);
        json.put("alerting", present.stream().filter(QueryRow::isAlerting).count());
        QueryList list = new QueryList(present, inForce, selection);
        list.write(json.putObject("queries"));
        Optional<QueryRow> selected = selection.query().isEmpty() ? list.first() : find(selection.query());
        selected.ifPresent(row -> row.writeDetail(json.putObject("selected")));
        return selected;
    }

    void write(Metrics metrics) {
        List<QueryRow> present = present();
        Map<String, Integer> statuses = QueryRow.countByStatus(present);
        List.of("ok", "degraded", "stale", "unknown").forEach(status -> statuses.putIfAbsent(status, 0));
        metrics.add("queries", "Queries and instances, by the status of their last result.", "status", statuses);
        metrics.add(
                "queries_alerting",
                "Queries and instances with an alert whose verdict is yes.",
                present.stream().filter(QueryRow::isAlerting).count());
    }

    private List<QueryRow> present() {
        return rows.values().stream().filter(row -> !row.isGone()).toList();
    }

    private QueryRow newRow(String id) {
        return new QueryRow(id, families);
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
}
