package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.kafka.common.TopicPartition;

/** The task thread's side of reading ticks: it emits what the {@link TickFetcher} has read, and owns the offsets. */
final class TickSourceReader
        extends SingleThreadMultiplexSourceReaderBase<TickFetcher.Read, Fetch, KafkaPartitionSplit, TopicPartition> {
    private static final long PACE_EVERY_MS = 40;

    private final TickTopics topics;
    private final Position position;
    private final NavigableMap<Long, Map<TopicPartition, Bookmark>> byCheckpoint = new TreeMap<>();
    private Map<String, Integer> savedSizes = Map.of();

    TickSourceReader(TickTopics topics, SourceReaderContext context) {
        this(topics, context, new Position(context));
    }

    private TickSourceReader(TickTopics topics, SourceReaderContext context, Position position) {
        super(
                () -> new TickFetcher(topics, context, () -> position.pacing, position.commits),
                (read, output, split) -> output.collect(position.pass(read)),
                context.getConfiguration(),
                context);
        this.topics = topics;
        this.position = position;
    }

    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        // A savepoint may hold partitions of a topic that the configuration no longer names, and a slow discovery may
        // overlap with the next and find a partition twice.
        List<KafkaPartitionSplit> taken = new ArrayList<>();
        for (KafkaPartitionSplit split : splits) {
            if (topics.names().contains(split.getTopic())
                    && !position.bookmarks.containsKey(split.getTopicPartition())) {
                // A partition that was added since the state was saved has lost ticks unless it still begins at 0.
                boolean added = split.getPartition() >= savedSizes.getOrDefault(split.getTopic(), Integer.MAX_VALUE)
                        && split.getStartingOffset() == Bookmark.BEGINNING;
                KafkaPartitionSplit start = added ? new KafkaPartitionSplit(split.getTopicPartition(), 0) : split;
                position.bookmarks.put(start.getTopicPartition(), BookmarkSplit.bookmarkOf(start));
                taken.add(start);
            }
        }
        if (!taken.isEmpty()) {
            super.addSplits(taken);
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof Pacemaker.Paced paced) {
            position.pacing = paced;
        } else if (event instanceof Pacemaker.Saved saved) {
            savedSizes = saved.topicSizes();
        }
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
        byCheckpoint.put(checkpoint, Map.copyOf(position.bookmarks));
        return super.snapshotState(checkpoint);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        if (!position.bookmarks.isEmpty()) {
            position.commits.add(byCheckpoint.getOrDefault(checkpoint, Map.of()));
        }
        byCheckpoint.headMap(checkpoint, true).clear();
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) {
        byCheckpoint.remove(checkpoint);
    }

    @Override
    protected TopicPartition initializedState(KafkaPartitionSplit split) {
        return split.getTopicPartition();
    }

    @Override
    protected KafkaPartitionSplit toSplitType(String id, TopicPartition partition) {
        return new BookmarkSplit(partition, Objects.requireNonNull(position.bookmarks.get(partition)));
    }

    @Override
    protected void onSplitFinished(Map<String, TopicPartition> finished) {
        throw new IllegalStateException("A partition has no end");
    }

    /** How far the task has come. The fetcher reads the pacing and takes the commits. */
    private static final class Position {
        /** For each partition, the offset after the last record emitted. */
        final Map<TopicPartition, Bookmark> bookmarks = new HashMap<>();

        final Queue<Map<TopicPartition, Bookmark>> commits = new ConcurrentLinkedQueue<>();
        volatile Pacemaker.Paced pacing = Pacemaker.Paced.NONE;

        private final SourceReaderContext context;
        private long pacedAt;

        Position(SourceReaderContext context) {
            this.context = context;
        }

        Fetch pass(TickFetcher.Read read) {
            bookmarks.putAll(read.bookmarks());
            SourceReaderMetricGroup metrics = context.metricGroup();
            // The base has counted the fetch as one record.
            metrics.getIOMetricGroup().getNumRecordsInCounter().inc(read.records() - 1L);
            metrics.getIOMetricGroup().getNumBytesInCounter().inc(read.bytes());
            metrics.getNumRecordsInErrorsCounter().inc(read.fetch().unreadable().size());

            long now = read.fetch().report().progress().at();
            if (Math.abs(now - pacedAt) >= PACE_EVERY_MS) {
                pacedAt = now;
                context.sendSourceEventToCoordinator(new Pacemaker.Ask());
            }
            return read.fetch();
        }
    }
}
