package io.polyband.job.report;

/** What a solver or the merge has done since it last said so. */
public record Effort(long bandUpdates, long recomputations) {}
