package io.polyband.job.table;

import io.polyband.family.RowChange;

/** A change of a family's row, on its way to the planner that has the lane of its instance. */
public record LaneRow(int lane, RowChange row) {}
