package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import io.polyband.clock.Pacing;
import io.polyband.clock.PartitionProgress;
import io.polyband.clock.ReaderProgress;
import io.polyband.clock.Survey;
import io.polyband.clock.TickClock;
import io.polyband.table.TableRow;
import io.polyband.topic.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls Kafka for one subtask, on the thread that Flink's reader base gives it, and reports the progress of its partitions. */
final class TickFetcher implements SplitReader<TickFetcher.Read, KafkaPartitionSplit> {
    private static final Logger LOG = LoggerFactory.getLogger(TickFetcher.class);

    /** A fetch has a fixed cost, and ticks move the clock only once a survey covers them. Without one they wait this long. */
    private static final long GATHER_MS = 25;

    /** The same, while the clock waits for ticks that the last survey has shown. */
    private static final long GATHER_SURVEYED_MS = 2;

    /** On a backlog no one waits for a few milliseconds, so ticks are gathered until there are this many. */
    private static final int FULL_FETCH = 16_384;

    private static final long FULL_FETCH_BYTES = 4 << 20;

    /** With this many records unread, surveys and epochs come less often. */
    private static final int BACKLOG = 8 * FULL_FETCH;

    /** Few enough records to stay in the processor's cache, and to pause a partition in time. */
    private static final int POLL_RECORDS = 1_000;

    /** How many of a subtask's ticks may wait in the filter for a lagging partition. Every checkpoint writes them. */
    private static final int MAX_AHEAD = 500_000;

    /** A partition's share of those is never smaller than this. */
    private static final int LEAST_AHEAD = 8_192;

    /** While the clock moves, a poll waits only this long, so that surveys are passed on and paused partitions resume. */
    private static final long BRISK_POLL_MS = 4;

    private static final long QUIET_POLL_MS = 50;

    /** A fetch, where reading carries on after it, and how much was read for it. */
    record Read(Fetch fetch, Map<TopicPartition, Bookmark> bookmarks, int records, long bytes) {}

    private final TickTopics topics;
    private final Consumer<byte[], byte[]> consumer;
    private final Surveyor surveyor;
    private final Packer packer;

    // Written by the task thread.
    private final Queue<Map<TopicPartition, Bookmark>> commits;
    private final Supplier<Pacemaker.Paced> pacing;
    private volatile boolean woken;

    // Read by metric reporters.
    private final AtomicLong offsetResets = new AtomicLong();
    private volatile int pausedPartitions;
    private volatile int partitionsWithoutSchema;
    private volatile long waitingTicks;
    private volatile long pendingRecords;

    private final Map<TopicPartition, PartitionReader> partitions = new HashMap<>();
    private final Map<String, PartitionReader.Decoders> decoders = new HashMap<>();
    private final ReaderProgress progress;
    private List<Read> reads = new ArrayList<>();
    private int gathered;
    private long gatheredBytes;
    private long handedOverAt;
    private boolean surveyed;
    private long pacedBy = TickClock.NONE;

    TickFetcher(
            TickTopics topics,
            SourceReaderContext context,
            Supplier<Pacemaker.Paced> pacing,
            Queue<Map<TopicPartition, Bookmark>> commits) {
        this.topics = topics;
        this.pacing = pacing;
        this.commits = commits;
        packer = new Packer(topics, context.getIndexOfSubtask());
        progress = new ReaderProgress(new ReaderProgress.Settings(
                topics.latenesses(),
                topics.ticks().maxAhead().toMillis(),
                topics.events() == null,
                MAX_AHEAD,
                LEAST_AHEAD,
                topics.names().size() - topics.tables().size()));
        // A short wait at the broker lets a paused partition resume soon.
        consumer = Clients.consumer(
                topics.kafka(),
                Map.of(
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        "none",
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        Integer.toString(POLL_RECORDS),
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        "100"));
        surveyor = Surveyor.start(topics);

        context.metricGroup().setPendingRecordsGauge(() -> pendingRecords);
        MetricGroup metrics = context.metricGroup().addGroup("polyband");
        metrics.gauge("pausedPartitions", () -> pausedPartitions);
        metrics.gauge("partitionsWithoutSchema", () -> partitionsWithoutSchema);
        metrics.gauge("topicMissing", () -> surveyor.isTopicMissing() ? 1 : 0);
        metrics.gauge("waitingTicks", () -> waitingTicks);
        metrics.gauge("offsetResets", offsetResets::get);
    }

    @Override
    public RecordsWithSplitIds<Read> fetch() {
        while (reads.isEmpty() && !woken) {
            try {
                read();
            } catch (OffsetOutOfRangeException e) {
                reset(e);
            }
        }
        woken = false;
        // A fetch speaks of all partitions, so it does not matter under which one it is filed.
        RecordsBySplits.Builder<Read> records = new RecordsBySplits.Builder<>();
        reads.forEach(read -> records.add(
                KafkaPartitionSplit.toSplitId(partitions.keySet().iterator().next()), read));
        reads = new ArrayList<>();
        return records.build();
    }

    @Override
    public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
        for (KafkaPartitionSplit split : change.splits()) {
            TopicPartition name = split.getTopicPartition();
            PartitionProgress start = progress.assign(topics.rank(name), BookmarkSplit.bookmarkOf(split));
            PartitionReader.Decoders shared =
                    decoders.computeIfAbsent(name.topic(), topic -> PartitionReader.Decoders.of(topics, topic));
            partitions.put(name, new PartitionReader(topics, name, shared, start));
            surveyor.add(name);
        }
    }

    @Override
    public void wakeUp() {
        woken = true;
    }

    @Override
    public void close() {
        try (surveyor) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private void read() {
        commitOffsets();
        pace();
        int polled = poll(Duration.ofMillis(surveyor.isBrisk() ? BRISK_POLL_MS : QUIET_POLL_MS));
        gathered += polled;
        if (polled > 0) {
            surveyor.hurry();
        }
        for (Survey survey = surveyor.poll(); survey != null; survey = surveyor.poll()) {
            take(survey);
        }
        long now = System.currentTimeMillis();
        progress.update(now);
        long gather = pendingRecords > 0 && !isOnBacklog() ? GATHER_SURVEYED_MS : GATHER_MS;
        boolean due = surveyed || (gathered > 0 && Math.abs(now - handedOverAt) >= gather);
        if (gathered >= FULL_FETCH || gatheredBytes >= FULL_FETCH_BYTES || (due && polled < POLL_RECORDS)) {
            handOver();
        }
    }

    /** Reads what has come, and returns how many records that was. */
    private int poll(Duration patience) {
        if (consumer.assignment().isEmpty()) {
            LockSupport.parkNanos(patience.toNanos());
            return 0;
        }
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(patience);
        long now = System.currentTimeMillis();
        Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>(polled.nextOffsets());
        int count = 0;
        for (TopicPartition name : polled.partitions()) {
            PartitionReader.Outcome outcome = reader(name).read(polled.records(name), now, packer);
            count += outcome.records();
            gatheredBytes += outcome.bytes();
            if (outcome.heldAt() >= 0) {
                // To the clock and to checkpoints, this is a partition with records still unread.
                consumer.seek(name, outcome.heldAt());
                positions.put(name, new OffsetAndMetadata(outcome.heldAt()));
            }
        }
        positions.forEach((name, next) -> reader(name).progress.readTo(next.offset()));
        // Positions also move without records: at the start, and past transaction markers and expired records.
        for (TopicPartition name : consumer.assignment()) {
            try {
                reader(name).progress.readTo(consumer.position(name, Duration.ZERO));
            } catch (TimeoutException e) {
                LOG.debug("The position in {} is not known yet", name);
            }
        }
        return count;
    }

    /** Reads the partitions that the survey shows to exist, each from where its progress says. */
    private void take(Survey survey) {
        surveyed = true;
        if (!pacing.get().pacing().started()) {
            // The filter may still be taking over older state, whose items would never hear of a loss that is found
            // now.
            return;
        }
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
                partition.lose(TableRow.Kind.RESET, packer);
            }
            if (readable.contains(name) && (anew || !before.contains(name))) {
                seek(name);
            }
        });
        if (!remade.isEmpty()) {
            handOver();
        }
    }

    /** Kafka would do this by itself, but in silence, and the promise does not cover ticks that were never read. */
    private void reset(OffsetOutOfRangeException gone) {
        Map<TopicPartition, OffsetAndMetadata> divergent =
                gone instanceof LogTruncationException truncation ? truncation.divergentOffsets() : Map.of();
        gone.offsetOutOfRangePartitions().forEach((name, offset) -> {
            countLoss("Offset " + offset + " of " + name + " no longer exists");
            reader(name).lose(TableRow.Kind.LOSS, packer);
            OffsetAndMetadata lastShared = divergent.get(name);
            reader(name).progress.lose(lastShared == null ? Bookmark.BEGINNING : lastShared.offset());
            seek(name);
        });
        handOver();
    }

    private void countLoss(String what) {
        LOG.error("{}, so ticks or rows may be lost. Queries say so until their items and rows come again", what);
        offsetResets.incrementAndGet();
    }

    private void seek(TopicPartition name) {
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
        Map<TopicPartition, Bookmark> bookmarks = new HashMap<>();
        partitions.forEach((name, partition) -> bookmarks.put(name, partition.progress.bookmark()));
        pendingRecords = partitions.values().stream()
                .mapToLong(partition -> partition.progress.unread())
                .sum();
        surveyor.setBacklog(isOnBacklog());
        reads.add(new Read(
                packer.pack(progress.report(handedOverAt), isOnBacklog()), bookmarks, gathered, gatheredBytes));
        gatheredBytes = 0;
        gathered = 0;
        surveyed = false;
    }

    private void pace() {
        Pacemaker.Paced paced = pacing.get();
        Pacing pace = paced.pacing();
        long waiting = 0;
        int paused = 0;
        int withoutSchema = 0;
        for (TopicPartition name : consumer.assignment()) {
            reader(name).progress.follow(pace.time());
            waiting += progress.waitingTicks(reader(name).progress, pace.time());
            withoutSchema += reader(name).lacksSchema() ? 1 : 0;
            if (paced.held()
                    || progress.isToPause(reader(name).progress, pace)
                    || reader(name).isHeld()) {
                paused++;
                consumer.pause(List.of(name));
            } else {
                consumer.resume(List.of(name));
            }
        }
        waitingTicks = waiting;
        partitionsWithoutSchema = withoutSchema;
        pausedPartitions = pace.started() ? paused : partitions.size();
        if (pace.time() != pacedBy) {
            surveyor.hurry();
        }
        pacedBy = pace.time();
    }

    private boolean isOnBacklog() {
        return pendingRecords >= BACKLOG;
    }

    private PartitionReader reader(TopicPartition name) {
        return Objects.requireNonNull(partitions.get(name));
    }

    private void commitOffsets() {
        for (Map<TopicPartition, Bookmark> next = commits.poll(); next != null; next = commits.poll()) {
            Map<TopicPartition, OffsetAndMetadata> known = new HashMap<>();
            next.forEach((name, bookmark) -> {
                if (bookmark.offset() >= 0 && consumer.assignment().contains(name)) {
                    known.put(name, new OffsetAndMetadata(bookmark.offset()));
                }
            });
            if (!known.isEmpty()) {
                surveyor.commit(known);
            }
        }
    }
}
