package io.polyband.filter;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * One item's ticks that the clock has not passed, in time order and at most one for each timestamp. They lie in the
 * middle of one array, so a tick that belongs near either end moves few others: near the front is where those of a
 * lagging partition go.
 */
final class WaitingTicks {
    /** The longs of one tick. */
    static final int STRIDE = 5;

    private static final int TS = 0;
    private static final int VALUE = 1;
    private static final int BAND = 2;
    private static final int VALID_FOR = 3;
    private static final int RANK = 4;

    /** An emptied array longer than this is let go. */
    private static final int LONGEST_KEPT = 256 * STRIDE;

    private static final long[] NONE = {};

    private long[] ticks;
    private int head;
    private int tail;

    WaitingTicks() {
        this(NONE);
    }

    /** Takes over what {@link #toArray} returned. */
    WaitingTicks(long[] ticks) {
        this.ticks = ticks;
        tail = ticks.length;
    }

    /** Adds a tick. Of two with one timestamp the higher rank stands, or at equal ranks the later arrival. */
    void add(long ts, double value, double band, long validFor, int rank) {
        int at = head == tail || ts > ticks[tail - STRIDE] ? tail : firstAtOrAfter(ts);
        if (at == tail || ticks[at] != ts) {
            at = openGap(at);
        } else if (rank < ticks[at + RANK]) {
            return;
        }
        ticks[at + TS] = ts;
        ticks[at + VALUE] = Double.doubleToRawLongBits(value);
        ticks[at + BAND] = Double.doubleToRawLongBits(band);
        ticks[at + VALID_FOR] = validFor;
        ticks[at + RANK] = rank;
    }

    boolean isEmpty() {
        return head == tail;
    }

    long firstTs() {
        return ticks[head + TS];
    }

    double firstValue() {
        return Double.longBitsToDouble(ticks[head + VALUE]);
    }

    double firstBand() {
        return Double.longBitsToDouble(ticks[head + BAND]);
    }

    long firstValidFor() {
        return ticks[head + VALID_FOR];
    }

    int firstRank() {
        return (int) ticks[head + RANK];
    }

    void removeFirst() {
        head += STRIDE;
        if (head == tail) {
            head = 0;
            tail = 0;
            if (ticks.length > LONGEST_KEPT) {
                ticks = NONE;
            }
        }
    }

    /** The time of the newest tick that came through one of these partitions, or {@link Long#MIN_VALUE}. */
    long newestFrom(IntPredicate ranks) {
        for (int at = tail - STRIDE; at >= head; at -= STRIDE) {
            if (ranks.test((int) ticks[at + RANK])) {
                return ticks[at + TS];
            }
        }
        return Long.MIN_VALUE;
    }

    long[] toArray() {
        return Arrays.copyOfRange(ticks, head, tail);
    }

    private int firstAtOrAfter(long ts) {
        int low = head / STRIDE;
        int high = tail / STRIDE;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ticks[middle * STRIDE] < ts) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * STRIDE;
    }

    /** Makes room for one tick before the one at {@code at}, and returns where the room is. */
    private int openGap(int at) {
        int before = at - head;
        boolean moveFront = before < tail - at;
        if (moveFront ? head == 0 : tail == ticks.length) {
            recentre();
        }
        if (moveFront) {
            System.arraycopy(ticks, head, ticks, head - STRIDE, before);
            head -= STRIDE;
        } else {
            if (head + before < tail) {
                System.arraycopy(ticks, head + before, ticks, head + before + STRIDE, tail - head - before);
            }
            tail += STRIDE;
        }
        return head + before;
    }

    /** Moves the ticks so that there is room at both ends, most of it at the back. */
    private void recentre() {
        if (ticks.length == 0) {
            // In a large fleet, most items never have a second tick waiting.
            ticks = new long[STRIDE];
            return;
        }
        int length = tail - head;
        int needed = 2 * length + 4 * STRIDE;
        long[] target = ticks.length >= needed ? ticks : new long[needed];
        int start = (1 + length / STRIDE / 4) * STRIDE;
        System.arraycopy(ticks, head, target, start, length);
        ticks = target;
        head = start;
        tail = start + length;
    }
}
