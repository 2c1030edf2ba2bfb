package io.polyband.lane;

import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import java.util.List;

/**
 * What one filter subtask has to say to one shard in an epoch.
 *
 * @param shared the items of which it has just become known that another shard reads them too
 * @param rows those of families from ticks
 */
public record Statements(int shard, List<Statement> statements, List<String> shared, List<RowChange> rows) {}
