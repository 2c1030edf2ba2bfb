package io.polyband.job.intake;

import io.polyband.feed.BandRecord;
import java.util.List;

/** Bands for one lane. A filter takes its inputs' records in turn, so single bands would fall behind batches of ticks. */
public record BandBatch(int lane, List<BandRecord> bands) {}
