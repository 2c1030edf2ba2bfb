package io.polyband.job.intake;

import io.polyband.record.DeadLetter;
import java.util.List;

/** What one reader has read since its last fetch. */
public record Fetch(List<TickBatch> batches, ReaderReport report, List<DeadLetter> unreadable) {}
