package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Pacing;
import io.polyband.clock.PartitionProgress;
import io.polyband.clock.Progress;
import io.polyband.clock.ReaderProgress;
import io.polyband.clock.Survey;
import io.polyband.clock.TickClock;
import io.polyband.filter.Tick;
import io.polyband.job.wire.Intake;
import io.polyband.job.wire.Lanes;
import io.polyband.job.wire.TickBatch;
import io.polyband.record.DeadLetter;
import io.polyband.topic.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that polls Kafka for one subtask, decodes ticks, and packs them into a batch for each lane. */
final class Fetcher implements Runnable, PartitionReader.Output {
    private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

    /** A batch for every lane has a fixed cost, so a trickle of ticks is gathered for this long. */
    private static final long GATHER_MS = 4;

    /** On a backlog no one waits for a few milliseconds, so ticks are gathered until there are this many. */
    private static final int FULL_FETCH = 16_384;

    /** Few enough records to stay in the processor's cache, and to pause a partition in time. */
    private static final int POLL_RECORDS = 1_000;

    /** How many of a subtask's ticks may wait in the filter for a lagging partition. Every checkpoint writes them. */
    private static final int MAX_AHEAD = 500_000;

    /** A partition's share of those is never smaller than this. */
    private static final int LEAST_AHEAD = 8_192;

    /** While the clock moves, a poll waits only this long, so that surveys are passed on and paused partitions resume. */
    private static final long BRISK_POLL_MS = 4;

    private static final long QUIET_POLL_MS = 50;

    /** What one subtask has read since its last fetch, and where reading carries on after it. */
    record Fetch(List<Intake> records, Map<TopicPartition, Bookmark> bookmarks, Progress progress) {}

    private final TickTopics topics;
    private final Handover<Fetch> out;

    // Written by the task thread.
    private final Queue<KafkaPartitionSplit> newSplits = new ConcurrentLinkedQueue<>();
    private final Queue<Map<TopicPartition, Bookmark>> commits = new ConcurrentLinkedQueue<>();
    private volatile Pacing latestPace = Pacing.NONE;

    // Read by metric reporters.
    private final AtomicLong offsetResets = new AtomicLong();
    private volatile int pausedPartitions;
    private volatile long waitingTicks;

    private final Map<TopicPartition, PartitionReader> partitions = new HashMap<>();
    private final ReaderProgress progress;
    private final TickBatch.Builder[] lanes = new TickBatch.Builder[Lanes.COUNT];
    private List<Intake> records = new ArrayList<>();
    private int gathered;
    private long handedOverAt;
    private boolean surveyed;
    private long pacedBy = TickClock.NONE;

    Fetcher(TickTopics topics, Handover<Fetch> out) {
        this.topics = topics;
        this.out = out;
        progress = new ReaderProgress(new ReaderProgress.Settings(
                topics.latenesses(),
                topics.ticks().maxAhead().toMillis(),
                topics.events() == null,
                MAX_AHEAD,
                LEAST_AHEAD));
        Arrays.setAll(lanes, TickBatch.Builder::new);
    }

    void assign(KafkaPartitionSplit split) {
        newSplits.add(split);
    }

    void commit(Map<TopicPartition, Bookmark> checkpointed) {
        commits.add(checkpointed);
    }

    void paceBy(Pacing pace) {
        latestPace = pace;
    }

    void register(MetricGroup metrics) {
        metrics.gauge("pausedPartitions", () -> pausedPartitions);
        metrics.gauge("waitingTicks", () -> waitingTicks);
        metrics.gauge("offsetResets", offsetResets::get);
    }

    @Override
    public void run() {
        try {
            // A short wait at the broker lets a paused partition resume soon.
            Consumer<byte[], byte[]> consumer = Clients.consumer(
                    topics.kafka(),
                    Map.of(
                            ConsumerConfig.GROUP_ID_CONFIG,
                            topics.group(),
                            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                            "none",
                            ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                            Integer.toString(POLL_RECORDS),
                            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                            "100"));
            try (Surveyor surveyor = Surveyor.start(topics)) {
                while (!out.isClosed()) {
                    try {
                        fetch(consumer, surveyor);
                    } catch (OffsetOutOfRangeException e) {
                        reset(consumer, e);
                    }
                }
            } finally {
                Thread.interrupted();
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        } catch (Throwable failure) {
            out.fail(failure);
        }
    }

    @Override
    public void tick(Tick tick, int rank, @Nullable ConsumerRecord<byte[], byte[]> origin) {
        lanes[topics.lane(tick)].add(tick, rank, origin);
    }

    @Override
    public void unreadable(DeadLetter letter) {
        records.add(new Intake.Unreadable(letter));
    }

    private void fetch(Consumer<byte[], byte[]> consumer, Surveyor surveyor) {
        takeSplits(surveyor);
        commitOffsets(consumer);
        pace(consumer, surveyor);
        int polled = poll(consumer, Duration.ofMillis(surveyor.isBrisk() ? BRISK_POLL_MS : QUIET_POLL_MS));
        gathered += polled;
        if (polled > 0) {
            surveyor.hurry();
        }
        for (Survey survey = surveyor.poll(); survey != null; survey = surveyor.poll()) {
            take(survey, consumer);
        }
        long now = System.currentTimeMillis();
        progress.update(now);
        boolean due = surveyed || (gathered > 0 && Math.abs(now - handedOverAt) >= GATHER_MS);
        if (gathered >= FULL_FETCH || (due && polled < POLL_RECORDS)) {
            handOver();
        }
    }

    /** Reads what has come, and returns how many records that was. */
    private int poll(Consumer<byte[], byte[]> consumer, Duration patience) {
        if (consumer.assignment().isEmpty()) {
            LockSupport.parkNanos(patience.toNanos());
            return 0;
        }
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(patience);
        long now = System.currentTimeMillis();
        polled.partitions().forEach(name -> reader(name).read(polled.records(name), now, this));
        polled.nextOffsets().forEach((name, next) -> reader(name).progress.readTo(next.offset()));
        // Positions also move without records: at the start, and past transaction markers and expired records.
        for (TopicPartition name : consumer.assignment()) {
            try {
                reader(name).progress.readTo(consumer.position(name, Duration.ZERO));
            } catch (TimeoutException e) {
                LOG.debug("The position in {} is not known yet", name);
            }
        }
        return polled.count();
    }

    /** Reads the partitions that the survey shows to exist, each from where its progress says. */
    private void take(Survey survey, Consumer<byte[], byte[]> consumer) {
        surveyed = true;
        List<PartitionProgress> remade = progress.survey(survey);
        Set<TopicPartition> before = Set.copyOf(consumer.assignment());
        Set<TopicPartition> readable = new HashSet<>(partitions.keySet());
        readable.removeIf(name -> !reader(name).progress.isReadable());
        if (!readable.equals(before)) {
            consumer.assign(readable);
        }
        partitions.forEach((name, partition) -> {
            boolean anew = remade.contains(partition.progress);
            if (anew) {
                countLoss(name + " was made anew");
            }
            if (readable.contains(name) && (anew || !before.contains(name))) {
                seek(consumer, name);
            }
        });
        if (!remade.isEmpty()) {
            handOver();
        }
    }

    /** Kafka would do this by itself, but in silence, and the promise does not cover ticks that were never read. */
    private void reset(Consumer<byte[], byte[]> consumer, OffsetOutOfRangeException gone) {
        Map<TopicPartition, OffsetAndMetadata> divergent =
                gone instanceof LogTruncationException truncation ? truncation.divergentOffsets() : Map.of();
        gone.offsetOutOfRangePartitions().forEach((name, offset) -> {
            countLoss("Offset " + offset + " of " + name + " no longer exists");
            OffsetAndMetadata lastShared = divergent.get(name);
            reader(name).progress.lose(lastShared == null ? Bookmark.BEGINNING : lastShared.offset());
            seek(consumer, name);
        });
        handOver();
    }

    private void countLoss(String what) {
        LOG.error("{}, so ticks may be lost. Queries are stale until their items tick again", what);
        offsetResets.incrementAndGet();
    }

    private void seek(Consumer<byte[], byte[]> consumer, TopicPartition name) {
        long offset = reader(name).progress.bookmark().offset();
        if (offset >= 0) {
            consumer.seek(name, offset);
        } else if (offset == Bookmark.BEGINNING) {
            consumer.seekToBeginning(List.of(name));
        } else {
            consumer.seekToEnd(List.of(name));
        }
    }

    private void handOver() {
        handedOverAt = System.currentTimeMillis();
        Progress report = progress.report(handedOverAt);
        for (TickBatch.Builder lane : lanes) {
            records.add(new Intake.Ticks(lane.build(report)));
        }
        Map<TopicPartition, Bookmark> bookmarks = new HashMap<>();
        partitions.forEach((name, partition) -> bookmarks.put(name, partition.progress.bookmark()));
        out.put(new Fetch(records, bookmarks, report));
        records = new ArrayList<>();
        gathered = 0;
        surveyed = false;
    }

    private void takeSplits(Surveyor surveyor) {
        for (KafkaPartitionSplit split = newSplits.poll(); split != null; split = newSplits.poll()) {
            TopicPartition name = split.getTopicPartition();
            PartitionProgress start = progress.assign(topics.rank(name), BookmarkSplit.bookmarkOf(split));
            partitions.put(name, new PartitionReader(topics, name, start));
            surveyor.add(name);
        }
    }

    private void pace(Consumer<byte[], byte[]> consumer, Surveyor surveyor) {
        Pacing pace = latestPace;
        long waiting = 0;
        int paused = 0;
        for (TopicPartition name : consumer.assignment()) {
            reader(name).progress.follow(pace.time());
            waiting += progress.waitingTicks(reader(name).progress, pace.time());
            if (progress.isToPause(reader(name).progress, pace)) {
                paused++;
                consumer.pause(List.of(name));
            } else {
                consumer.resume(List.of(name));
            }
        }
        waitingTicks = waiting;
        pausedPartitions = paused;
        if (pace.time() != pacedBy) {
            surveyor.hurry();
        }
        pacedBy = pace.time();
    }

    private PartitionReader reader(TopicPartition name) {
        return Objects.requireNonNull(partitions.get(name));
    }

    private void commitOffsets(Consumer<byte[], byte[]> consumer) {
        for (Map<TopicPartition, Bookmark> next = commits.poll(); next != null; next = commits.poll()) {
            Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>();
            next.forEach((name, bookmark) -> {
                if (bookmark.offset() >= 0 && consumer.assignment().contains(name)) {
                    known.put(name, new OffsetAndMetadata(bookmark.offset()));
                }
            });
            consumer.commitAsync(known, (committed, failure) -> {
                if (failure != null) {
                    LOG.info("Offsets were not committed, which only lag monitors notice: {}", failure.toString());
                }
            });
        }
    }
}
