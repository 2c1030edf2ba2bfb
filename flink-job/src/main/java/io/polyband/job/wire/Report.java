package io.polyband.job.wire;

import io.polyband.delivery.Standing;

/** What the job's statistics are made of. */
public sealed interface Report {

    /** One of so many subtasks has handed the broker all its results up to this standing. */
    record Delivered(int subtask, int subtasks, Standing standing) implements Report {}

    /** Where the timeline stands, and what the solver has done since the last restart. */
    record Solved(Standing standing, long bandUpdates, long recomputations) implements Report {}
}
