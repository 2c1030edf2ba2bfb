package io.polyband.clock;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Decides which time is closed. A tick at or before the clock is late. The clock never goes back, and is the latest
 * time that the five rules in {@code docs/promise.md} allow.
 *
 * <p>All times come from the readers' reports, so the same reports give the same clock. Not thread-safe.
 */
public final class TickClock {
    /** The clock before it has a time. */
    public static final long NONE = Long.MIN_VALUE;

    /** After this long, a standstill is no longer a pause in recorded ticks or a burst with one timestamp. */
    private static final long LONG_STANDSTILL_MS = 30_000;

    /** What has been heard of a partition. The times are by its own reader's wall clock. */
    private static final class Heard {
        Progress.Partition report;
        List<Integer> topicSizes = List.of();
        long activeAt;
        long roseAt;

        Heard(Progress.Partition report, long at) {
            this.report = report;
            activeAt = at;
            roseAt = at;
        }

        boolean isIdle(long idleAfter) {
            return report.endAt() != NONE && report.endAt() - activeAt >= idleAfter;
        }
    }

    private final long idleAfter;
    private final long maxBehind;
    private final long restoredLatest;
    private final Map<Integer, Heard> partitions = new HashMap<>();

    /** The clock may pass each of these ticks once every idle partition has been found empty at the wall time of its key. */
    private final NavigableMap<Long, Long> unconfirmed = new TreeMap<>();

    /** For each topic, how many of its partitions have been heard of, counting from 0 with no gap. */
    private final Map<Integer, Integer> heardSizes = new HashMap<>();

    private long time;
    private long latest;
    private long newest;
    private long confirmed;

    /** The wall time at which every idle partition was last found empty. */
    private long emptyAt = NONE;

    /** The wall time at which the newest tick was read; {@link #NONE} if that was before a restore. */
    private long newestReadAt = NONE;

    private boolean resting;

    public TickClock(long idleAfter) {
        this(idleAfter, Long.MAX_VALUE, NONE, NONE);
    }

    /**
     * A clock that carries on from an earlier one's {@link #time()} and {@link #latest()}.
     *
     * @param maxBehind a tick further than this behind the live ticks of others is not timely
     */
    public TickClock(long idleAfter, long maxBehind, long time, long latest) {
        this.maxBehind = maxBehind;
        this.idleAfter = idleAfter;
        this.time = time;
        this.latest = latest;
        restoredLatest = latest;
        newest = time;
        confirmed = time;
    }

    public void update(Progress progress) {
        latest = Math.max(latest, progress.latest());
        // The ticks from before a restore are not read again.
        long restored = Math.min(restoredLatest, progress.at());
        newest = Math.max(newest, restored);
        confirmed = Math.max(confirmed, restored);
        for (Progress.Partition partition : progress.partitions()) {
            hear(partition, progress);
        }
        resting = false;
        if (knowsEveryPartition()) { // Rule 1.
            advance(progress.at());
        }
    }

    private void hear(Progress.Partition partition, Progress progress) {
        long at = progress.at();
        Heard heard = partitions.computeIfAbsent(partition.rank(), rank -> new Heard(partition, at));
        boolean rose = partition.newest() > heard.report.newest();
        heard.roseAt = rose ? at : heard.roseAt;
        // A source whose clock has stopped would be timely for ever, as it would stop this clock too.
        boolean stopped = at - heard.roseAt - LONG_STANDSTILL_MS > partition.lateness();
        long tick = rose ? partition.newest() : partition.recent();
        // Only among live ticks does rule 2 protect a partition that is far behind because its reader is.
        boolean farBehind = tick > time && newest > tick && newest - tick > maxBehind && at - newest <= maxBehind;
        if (tick > time && !stopped && !farBehind) {
            heard.activeAt = at;
        }
        heard.report = partition;
        heard.topicSizes = progress.topicSizes();
        if (partition.newest() > newest) {
            newest = partition.newest();
            newestReadAt = at;
            long wait = resting ? idleAfter : Math.min(idleAfter, partition.lateness() / 2);
            unconfirmed.put(unconfirmed.isEmpty() ? at + wait : Math.max(at + wait, unconfirmed.lastKey()), newest);
        }
    }

    private boolean knowsEveryPartition() {
        for (Heard heard : partitions.values()) {
            for (int topic = 0; topic < heard.topicSizes.size(); topic++) {
                if (heardSize(topic) < heard.topicSizes.get(topic)) {
                    return false;
                }
            }
        }
        return !partitions.isEmpty();
    }

    private int heardSize(int topic) {
        int size = heardSizes.getOrDefault(topic, 0);
        while (partitions.containsKey(Ranks.of(topic, size))) {
            heardSizes.put(topic, ++size);
        }
        return size;
    }

    private void advance(long wall) {
        long limit = newest;
        long level = newest;
        int idle = 0;
        emptyAt = wall;
        long soonestIdle = Long.MAX_VALUE;
        for (Heard heard : partitions.values()) {
            Progress.Partition partition = heard.report;
            if (heard.isIdle(idleAfter)) {
                idle++;
                emptyAt = Math.min(emptyAt, partition.endAt());
                limit = Math.min(limit, trailing(partition.endAt(), partition.lateness())); // Rule 2.
                level = Math.min(level, trailing(newest, partition.lateness()));
            } else {
                soonestIdle = Math.min(soonestIdle, heard.activeAt + idleAfter);
                limit = Math.min(limit, trailing(partition.reached(), partition.lateness())); // Rules 2 and 3.
            }
        }
        // A reader's reports may be held up, so its partition can yet turn idle as of a time that others have passed.
        while (!unconfirmed.isEmpty() && unconfirmed.firstKey() <= Math.min(emptyAt, soonestIdle)) {
            confirmed = Math.max(confirmed, unconfirmed.pollFirstEntry().getValue());
        }
        Map.Entry<Long, Long> forNow = unconfirmed.floorEntry(emptyAt);
        long passable = forNow == null ? confirmed : Math.max(confirmed, forNow.getValue());
        boolean allIdle = idle == partitions.size() && (newestReadAt == NONE || emptyAt - newestReadAt >= idleAfter);
        if (idle > 0) {
            limit = Math.min(limit, allIdle ? passable : Math.min(passable, level)); // Rules 5 and 4.
        }
        time = Math.max(time, limit);
        resting = allIdle && time >= newest;
    }

    /** One millisecond more than the lateness before {@code ts}, so that a tick exactly as late as allowed is on time. */
    private static long trailing(long ts, long lateness) {
        return ts == NONE ? NONE : ts - lateness - 1;
    }

    /** The clock: a tick at or before it is late. {@link #NONE} at first. */
    public long time() {
        return time;
    }

    /** What readers need to know of this clock. */
    public Pacing pacing() {
        List<Integer> idle = partitions.values().stream()
                .filter(heard -> heard.isIdle(idleAfter))
                .map(heard -> heard.report.rank())
                .toList();
        return new Pacing(true, time, idle);
    }

    /** The time of the latest tick read, even if the wall clock has yet to reach it. */
    public long latest() {
        return latest;
    }

    /** Whether all partitions are idle, and the clock has come to the newest tick. */
    public boolean isResting() {
        return resting;
    }

    /**
     * While resting, the time by which to judge silence. At first it runs on from the newest tick, so that a pause in
     * recorded ticks makes nothing stale at once. After a long silence, or a restore, it is the wall clock itself.
     */
    public long timeByWall() {
        boolean pause = newestReadAt != NONE && emptyAt - newestReadAt < LONG_STANDSTILL_MS;
        return pause ? time + emptyAt - newestReadAt : emptyAt;
    }
}
