package io.polyband.filter;

import org.jspecify.annotations.Nullable;

/**
 * What the filter must remember of an item through a restart.
 *
 * @param ts the time of the latest tick that the clock has passed, or {@link Long#MIN_VALUE}
 * @param rank that tick's partition, in the order that settles ties
 * @param sourceBand that tick's band if its source filters for itself, else NaN
 * @param validForMs that tick's time of validity if its source filters for itself, else 0
 * @param waiting the ticks that the clock has not passed, five longs each: the time, the bits of the value and of the
 *     band, the time of validity, and the rank
 * @param strewn whether its ticks have come through more than one partition
 * @param band the band that it was last sent
 */
@SuppressWarnings("ArrayRecordComponent") // A million ticks may wait, and the array is handed over, not shared.
public record ItemSnapshot(
        String item,
        long ts,
        int rank,
        double value,
        double sourceBand,
        long validForMs,
        long[] waiting,
        boolean strewn,
        @Nullable Doubt doubt,
        Band band) {}
