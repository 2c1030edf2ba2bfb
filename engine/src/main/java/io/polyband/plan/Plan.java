package io.polyband.plan;

import io.polyband.epoch.Epoch;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.List;

/**
 * What a shard is to do in an epoch.
 *
 * @param changes what holds of these ids from the epoch's beginning
 * @param recalled the shard's part of {@link io.polyband.epoch.Inheritance#statements}
 */
public record Plan(int shard, Epoch epoch, List<QueryChange> changes, List<Statement> recalled) {}
