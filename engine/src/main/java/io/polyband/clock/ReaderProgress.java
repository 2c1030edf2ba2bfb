package io.polyband.clock;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One reader's partitions, with no Kafka in them. Give it the broker's surveys and its partitions their ticks, then
 * {@link #update} it and send its {@link #report} behind those ticks. Not thread-safe.
 */
public final class ReaderProgress {
    /** A gap between two answers that is this much longer than the shortest recent one is an outage of the broker, or a pause of the machine. */
    private static final long OUTAGE_MS = 1_000;

    private static final int GAPS_KEPT = 8;
    private static final long LONGEST_GRACE_MS = 10_000;

    /**
     * What a reader is set up with.
     *
     * @param lateness that of each topic, by the index that it has in a {@linkplain Ranks rank}
     * @param startsSlowly whether a backlog's first ticks become progress gradually
     * @param mostWaiting how many of the reader's ticks may wait for a lagging partition
     * @param leastShare a partition's share of those is never smaller than this
     * @param tickTopics the topics from this index on hold tables
     */
    public record Settings(
            List<Long> lateness,
            long maxAhead,
            boolean startsSlowly,
            int mostWaiting,
            int leastShare,
            int tickTopics) {}

    private final Settings settings;
    private final long longestLateness;
    private final Map<Integer, PartitionProgress> partitions = new LinkedHashMap<>();
    private final Deque<Long> gaps = new ArrayDeque<>();
    private List<Integer> topicSizes = List.of();
    private long answeredAt = TickClock.NONE;
    private long trustedFrom = TickClock.NONE;

    public ReaderProgress(Settings settings) {
        this.settings = settings;
        longestLateness = Collections.max(settings.lateness());
    }

    /** Adds a partition. It is not to be read until a survey has found it {@link PartitionProgress#isReadable}. */
    public PartitionProgress assign(int rank, Bookmark start) {
        PartitionProgress partition =
                new PartitionProgress(rank, settings.lateness().get(Ranks.topic(rank)), settings, start);
        partitions.put(rank, partition);
        return partition;
    }

    /**
     * Takes a survey, and returns the partitions whose topic was made anew. They are to be read from the beginning,
     * after a {@link #report}.
     *
     * <p>Producers find a broker again one by one, the later the longer it was away. So after an outage an empty
     * partition is silent only once as much time again has passed.
     */
    public List<PartitionProgress> survey(Survey survey) {
        long away = survey.answeredAt() - (answeredAt == TickClock.NONE ? survey.askedAt() : answeredAt);
        answeredAt = survey.answeredAt();
        // On a slow link every answer takes long.
        if (away - (gaps.isEmpty() ? 0 : Collections.min(gaps)) >= OUTAGE_MS) {
            trustedFrom = Math.max(trustedFrom, answeredAt + Math.min(away, LONGEST_GRACE_MS));
        }
        gaps.add(away);
        if (gaps.size() > GAPS_KEPT) {
            gaps.remove();
        }

        topicSizes = survey.topics().stream().map(Survey.Shape::size).toList();
        List<PartitionProgress> remade = new ArrayList<>();
        for (PartitionProgress partition : partitions.values()) {
            if (partition.survey(survey, survey.askedAt() >= trustedFrom)) {
                remade.add(partition);
            }
        }
        return remade;
    }

    /** Call after every read, and often when there is nothing to read. */
    public void update(long now) {
        for (PartitionProgress partition : partitions.values()) {
            partition.update(now, share());
        }
    }

    /** How many of a partition's ticks wait for some other partition, when the clock is at {@code clock}. */
    public long waitingTicks(PartitionProgress partition, long clock) {
        // Any partition may hold the clock back by its own lateness, and reading on is then what moves the clock.
        return partition.ticksAfter(clock == TickClock.NONE ? clock : clock + longestLateness + 1);
    }

    /** Whether it is too early to read, or a partition has more than its share of waiting ticks, and the clock can move without it. */
    public boolean isToPause(PartitionProgress partition, Pacing pace) {
        return !pace.started()
                || (waitingTicks(partition, pace.time()) > share()
                        && !pace.idle().contains(partition.rank())
                        && !partition.isLoading());
    }

    private long share() {
        return Math.max(settings.leastShare(), settings.mostWaiting() / Math.max(1, partitions.size()));
    }

    /** What has happened since the previous report. */
    public Progress report(long now) {
        List<Progress.Partition> reports = new ArrayList<>();
        List<Integer> losses = new ArrayList<>();
        long latest = TickClock.NONE;
        long lostUntil = TickClock.NONE;
        for (PartitionProgress partition : partitions.values()) {
            reports.add(partition.report());
            latest = Math.max(latest, partition.latest());
            lostUntil = Math.max(lostUntil, partition.isTable() ? TickClock.NONE : partition.lostUntil());
            if (partition.takeLoss() && !partition.isTable()) {
                losses.add(partition.rank());
            }
        }
        return new Progress(
                now,
                latest,
                topicSizes,
                reports,
                new Progress.Loss(losses, lostUntil, losses.isEmpty() ? TickClock.NONE : now + settings.maxAhead()));
    }
}
