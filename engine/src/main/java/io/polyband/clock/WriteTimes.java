package io.polyband.clock;

import java.util.Arrays;

/**
 * Tells from Kafka's timestamps up to which wall time a partition's backlog has been read. Producers set those
 * timestamps, so no single one is believed. Of a small group, the median is taken to be at most {@code maxAhead} too
 * late. Of a large block, the oldest is taken to be right, which limits how many ticks wait on this account.
 */
final class WriteTimes {
    private static final int GROUP = 64;

    /** A timestamp that lies further than this before its tick's own time is missing, or means something else. */
    private static final long DAY_MS = 86_400_000;

    private final long maxAhead;
    private final long[] group = new long[GROUP];
    private int inGroup;
    private long inBlock;
    private long oldestInBlock = Long.MAX_VALUE;
    private long readUntil = TickClock.NONE;

    WriteTimes(long maxAhead) {
        this.maxAhead = maxAhead;
    }

    /** Takes a record that was read at {@code now}: its Kafka timestamp, and how many ticks it has at the time {@code ts}. */
    void add(long stamp, int ticks, long ts, long now, long block) {
        group[inGroup++] = Math.min(stamp < ts - DAY_MS ? ts : stamp, now);
        inBlock += ticks;
        if (inGroup < GROUP) {
            return;
        }
        inGroup = 0;
        Arrays.sort(group);
        readUntil = Math.max(readUntil, group[GROUP / 2 - 1] - maxAhead);
        for (long written : group) {
            if (written >= readUntil) {
                oldestInBlock = Math.min(oldestInBlock, written);
                break;
            }
        }

        if (inBlock >= block && oldestInBlock != Long.MAX_VALUE) {
            readUntil = Math.max(readUntil, oldestInBlock);
            inBlock = 0;
            oldestInBlock = Long.MAX_VALUE;
        }
    }

    long readUntil() {
        return readUntil;
    }
}
