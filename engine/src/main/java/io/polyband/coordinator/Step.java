package io.polyband.coordinator;

import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.List;

/** What takes effect together at one time. Steps never go back in time, but two can share a time. */
public record Step(long ts, List<Statement> statements, List<QueryChange> changes) {}
