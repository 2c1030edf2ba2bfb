package io.polyband.plan;

import io.polyband.epoch.Epoch;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.List;

/**
 * What a shard is to do in an epoch.
 *
 * @param changes what holds of these ids from the epoch's beginning
 * @param recalled the shard's part of {@link io.polyband.epoch.Inheritance#statements}
 * @param families those that open or close at the epoch's beginning
 * @param rows the changes of tables' rows, each at its own time
 */
public record Plan(
        int shard,
        int shards,
        Epoch epoch,
        List<QueryChange> changes,
        List<Statement> recalled,
        List<FamilyChange> families,
        List<RowChange> rows) {}
