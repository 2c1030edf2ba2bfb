package io.polyband.epoch;

import io.polyband.delivery.Totals;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.List;

/**
 * What a job takes over from state of formats 1 and 2, in which each lane had a clock of its own.
 *
 * @param published the time up to which results had been published: that of the slowest lane
 * @param clock that of the fastest lane, to which all have been brought
 * @param inForce the live queries as of {@code published}, and the removal of each query that was in the file
 * @param pending the changes of queries that had yet to take effect
 * @param statements all that was said of the time between the two, in order for each item
 */
public record Inheritance(
        long published,
        Sequencer.State clock,
        List<QueryChange> inForce,
        List<QueryChange> pending,
        List<Statement> statements,
        Totals totals) {}
