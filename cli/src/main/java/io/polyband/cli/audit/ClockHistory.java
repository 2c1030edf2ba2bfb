package io.polyband.cli.audit;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How far the job's clock had come, at the least, by each wall-clock time, as its results and statistics show. It is
 * thinned out as it grows, which can only make a late tick look as if it were on time.
 */
final class ClockHistory {
    private static final int MOST_READINGS = 1 << 15;

    /** Event time by wall-clock time. Both rise. */
    private final NavigableMap<Long, Long> readings = new TreeMap<>();

    private long askedFor = Long.MIN_VALUE;
    private long answer = Long.MIN_VALUE;

    /** Takes a record that the job wrote as of event time {@code ts}. All come before the first question. */
    void add(long writtenAt, long ts) {
        if (reachedBy(writtenAt) >= ts) {
            return;
        }
        Iterator<Long> later = readings.tailMap(writtenAt, true).values().iterator();
        while (later.hasNext() && later.next() <= ts) {
            later.remove();
        }
        readings.put(writtenAt, ts);
        if (readings.size() > MOST_READINGS) {
            thinOut();
        }
    }

    /** Whether the clock had passed {@code ts} before a tick was written. */
    boolean hadPassed(long ts, long writtenAt) {
        if (writtenAt != askedFor) {
            askedFor = writtenAt;
            answer = reachedBy(writtenAt - 1);
        }
        return ts < answer;
    }

    private long reachedBy(long wallTime) {
        Map.Entry<Long, Long> reading = readings.floorEntry(wallTime);
        return reading == null ? Long.MIN_VALUE : reading.getValue();
    }

    /** Leaves half of the readings at most, evenly spread in wall-clock time. */
    private void thinOut() {
        long spacing = (readings.lastKey() - readings.firstKey()) / (MOST_READINGS / 2) + 1;
        long next = Long.MIN_VALUE;
        for (Iterator<Long> times = readings.keySet().iterator(); times.hasNext(); ) {
            long time = times.next();
            if (time < next) {
                times.remove();
            } else {
                next = time + spacing;
            }
        }
    }
}
