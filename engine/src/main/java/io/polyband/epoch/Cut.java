package io.polyband.epoch;

import java.util.List;

/**
 * An epoch as the filter hears of it.
 *
 * @param timeByWall while the clock rests, the time by which to judge silence
 * @param flushes the batches on which the clock has relied since the previous epoch. They must be taken first.
 */
public record Cut(Epoch epoch, long timeByWall, List<Flush> flushes) {}
