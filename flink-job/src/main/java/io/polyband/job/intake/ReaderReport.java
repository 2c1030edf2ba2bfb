package io.polyband.job.intake;

import io.polyband.clock.Progress;
import io.polyband.epoch.Flush;

/**
 * What the clock hears of a fetch.
 *
 * @param onBacklog whether so much lies unread that no one is waiting for these ticks
 */
public record ReaderReport(Flush flush, Progress progress, boolean onBacklog) {}
