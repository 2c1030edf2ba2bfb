package io.polyband.job.table;

import io.polyband.table.TableRow;

/** A table's record, with its place among those of its epoch. Records for one lane and for all come by different ways. */
public record NumberedRow(int number, TableRow row) {}
