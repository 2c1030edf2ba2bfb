package io.polyband.coordinator;

import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.List;

/** What takes effect together at one time. Steps never go back in time, but two can share a time. */
public record Step(
        long ts,
        List<Statement> statements,
        List<QueryChange> changes,
        List<FamilyChange> families,
        List<RowChange> rows) {

    public Step(long ts, List<Statement> statements, List<QueryChange> changes) {
        this(ts, statements, changes, List.of(), List.of());
    }

    /** What a solver needs of it. It hears of instances as plain queries. */
    public Step withoutRows() {
        return families.isEmpty() && rows.isEmpty() ? this : new Step(ts, statements, changes);
    }

    public boolean isEmpty() {
        return statements.isEmpty() && changes.isEmpty() && families.isEmpty() && rows.isEmpty();
    }

    public boolean hasOnlyRows() {
        return statements.isEmpty() && changes.isEmpty() && families.isEmpty() && !rows.isEmpty();
    }

    /** A step to be filled. */
    public static Step at(long ts) {
        return new Step(ts, new ArrayList<>(2), new ArrayList<>(0), new ArrayList<>(0), new ArrayList<>(0));
    }
}
