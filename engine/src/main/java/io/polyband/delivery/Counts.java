package io.polyband.delivery;

/**
 * What a filter subtask has counted in an epoch.
 *
 * @param busy whether it has read ticks of which the resting clock has yet to hear
 */
public record Counts(Totals totals, boolean busy) {}
