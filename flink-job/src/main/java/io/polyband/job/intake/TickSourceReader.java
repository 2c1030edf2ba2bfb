package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import io.polyband.job.wire.Intake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;

/** The task thread's side of reading ticks: it emits what the {@link Fetcher} has read, and owns the offsets. */
final class TickSourceReader implements SourceReader<Intake, KafkaPartitionSplit> {
    private static final long PACE_EVERY_MS = 100;

    private final TickTopics topics;
    private final SourceReaderContext context;
    private final Handover<Fetcher.Fetch> handover = new Handover<>(2);
    private final Fetcher fetcher;
    private final Thread thread;

    /** For each partition, the offset after the last record emitted. */
    private final Map<TopicPartition, Bookmark> bookmarks = new HashMap<>();

    private final NavigableMap<Long, Map<TopicPartition, Bookmark>> byCheckpoint = new TreeMap<>();
    private Map<String, Integer> savedSizes = Map.of();
    private long pacedAt;

    TickSourceReader(TickTopics topics, SourceReaderContext context) {
        this.topics = topics;
        this.context = context;
        fetcher = new Fetcher(topics, handover);
        fetcher.register(context.metricGroup().addGroup("polyband"));
        thread = new Thread(fetcher, "polyband-ticks-" + context.getIndexOfSubtask());
        thread.setDaemon(true);
    }

    @Override
    public void start() {
        thread.start();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Intake> output) {

        Fetcher.Fetch fetch = handover.poll();
        if (fetch == null) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        fetch.records().forEach(output::collect);
        bookmarks.putAll(fetch.bookmarks());
        if (Math.abs(fetch.progress().at() - pacedAt) >= PACE_EVERY_MS) {
            pacedAt = fetch.progress().at();
            context.sendSourceEventToCoordinator(new Pacemaker.Reported(fetch.progress()));
        }
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return handover.available();
    }

    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        // A savepoint may hold partitions of a topic that the configuration no longer names, and a slow discovery may
        // overlap with the next and find a partition twice.
        for (KafkaPartitionSplit split : splits) {
            if (topics.names().contains(split.getTopic()) && !bookmarks.containsKey(split.getTopicPartition())) {
                // A partition that was added since the state was saved has lost ticks unless it still begins at 0.
                boolean added = split.getPartition() >= savedSizes.getOrDefault(split.getTopic(), Integer.MAX_VALUE)
                        && split.getStartingOffset() == Bookmark.BEGINNING;
                KafkaPartitionSplit start = added ? new KafkaPartitionSplit(split.getTopicPartition(), 0) : split;
                bookmarks.put(start.getTopicPartition(), BookmarkSplit.bookmarkOf(start));
                fetcher.assign(start);
            }
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof Pacemaker.Paced paced) {
            fetcher.paceBy(paced.pace());
        } else if (event instanceof Pacemaker.Saved saved) {
            savedSizes = saved.topicSizes();
        }
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
        byCheckpoint.put(checkpoint, Map.copyOf(bookmarks));
        return bookmarks.entrySet().stream()
                .<KafkaPartitionSplit>map(partition -> new BookmarkSplit(partition.getKey(), partition.getValue()))
                .toList();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        fetcher.commit(byCheckpoint.getOrDefault(checkpoint, Map.of()));
        byCheckpoint.headMap(checkpoint, true).clear();
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) {
        byCheckpoint.remove(checkpoint);
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() throws InterruptedException {
        handover.close();
        thread.interrupt();
        thread.join();
    }
}
