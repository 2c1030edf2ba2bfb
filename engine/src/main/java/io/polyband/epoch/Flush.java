package io.polyband.epoch;

/**
 * Says that a reader has sent one batch of ticks to each of some lanes.
 *
 * @param lanes the lanes, as {@link java.util.BitSet#toLongArray}
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record Flush(int reader, long[] lanes) {}
