package io.polyband.job.intake;

import io.polyband.clock.Progress;
import io.polyband.epoch.Flush;

/** What the clock hears of a fetch. */
public record ReaderReport(Flush flush, Progress progress) {}
