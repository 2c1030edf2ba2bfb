package io.polyband.epoch;

import io.polyband.family.FamilyChange;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An epoch as the planner and the tables hear of it.
 *
 * @param onlyIds if changes may have been missed, the ids that the queries topic knows; any other live query has ended
 * @param inherited see {@link Inheritance#inForce}
 * @param recalled see {@link Inheritance#statements}
 * @param families those that open or close at the epoch's beginning, in order
 */
public record Briefing(
        Epoch epoch,
        @Nullable List<String> onlyIds,
        List<QueryChange> inherited,
        List<Statement> recalled,
        List<FamilyChange> families) {}
