package io.polyband.job.intake;

import io.polyband.record.DeadLetter;
import java.util.List;

/** What one reader has read since its last fetch: ticks, or a view's events. */
public record Fetch(
        List<TickBatch> batches, List<EventBatch> events, ReaderReport report, List<DeadLetter> unreadable) {}
