package io.polyband.loop;

import io.polyband.filter.Filter;
import io.polyband.filter.Silences;
import io.polyband.query.Query;
import io.polyband.table.TableRow;
import java.util.List;

/**
 * What a run in one thread is given beside its ticks.
 *
 * @param rows the records of all tables, each table's in the order of their times
 */
public record Workload(List<Query> queries, List<TableRow> rows, Silences silences) {

    /** Without tables, and with nothing ever stale. */
    public static Workload of(List<Query> queries) {
        return new Workload(queries, List.of(), item -> Filter.NEVER);
    }

    public boolean hasFamilies() {
        return queries.stream().anyMatch(Query::isFamily);
    }

    public List<Query> plainQueries() {
        return queries.stream().filter(query -> !query.isFamily()).toList();
    }

    /** The families alone, with nothing ever stale. */
    public Workload families() {
        return new Workload(queries.stream().filter(Query::isFamily).toList(), rows, item -> Filter.NEVER);
    }
}
