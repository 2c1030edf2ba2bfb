package io.polyband.job.intake;

import io.polyband.clock.Bookmark;
import io.polyband.epoch.Start;
import io.polyband.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Emits the {@link QueryHistory}, starts the run, and then leaves the topic to the connector's reader. A checkpoint
 * falls before or after the whole history.
 */
final class QuerySourceReader implements SourceReader<QueryNews, KafkaPartitionSplit> {
    private final SourceReader<QueryNews, KafkaPartitionSplit> connector;
    private final QueryHistory history;

    /** The splits that have come before the start. */
    private final List<KafkaPartitionSplit> held = new ArrayList<>();

    private final CompletableFuture<Long> run = new CompletableFuture<>();
    private final CompletableFuture<QueryHistory.Found> found = new CompletableFuture<>();
    private final CompletableFuture<Void> ready =
            CompletableFuture.allOf(run, found).exceptionally(failure -> null);
    private @Nullable Thread thread;

    private boolean started;

    QuerySourceReader(SourceReader<QueryNews, KafkaPartitionSplit> connector, QueryHistory history) {
        this.connector = connector;
        this.history = history;
    }

    /** Flink has handed over the restored splits by now. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It is the one in the field.
    public void start() {
        connector.start();
        List<KafkaPartitionSplit> restored = List.copyOf(held);
        restored.forEach(this::requireOwn);
        found.completeAsync(() -> history.read(restored), task -> {
            thread = new Thread(task, "polyband-queries");
            thread.setDaemon(true);
            thread.start();
        });
    }

    @Override
    public InputStatus pollNext(ReaderOutput<QueryNews> output) throws Exception {
        if (started) {
            return connector.pollNext(output);
        }

        if (!ready.isDone()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        found.join().records().forEach(output::collect);
        output.collect(QueryNews.of(new Start(run.join(), found.join().onlyIds(), null)));

        found.join().records().clear();
        started = true;
        addSplits(held);
        return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return started ? connector.isAvailable() : ready;
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof RunIssuer.Run issued) {
            run.complete(issued.number());
        }
    }

    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        if (!started) {
            held.addAll(splits);
        } else if (!splits.isEmpty()) {
            connector.addSplits(splits.stream()
                    .map(KafkaPartitionSplit::getTopicPartition)
                    .map(name ->
                            new KafkaPartitionSplit(name, found.join().ends().getOrDefault(name, Bookmark.BEGINNING)))
                    .toList());
        }
    }

    @Override
    public void notifyNoMoreSplits() {
        connector.notifyNoMoreSplits();
    }

    @Override
    public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
        return !started
                ? List.copyOf(held)
                : connector.snapshotState(checkpoint).stream()
                        .<KafkaPartitionSplit>map(split -> new BookmarkSplit(
                                split.getTopicPartition(),
                                new Bookmark(found.join().topicId(), split.getStartingOffset())))
                        .toList();
    }

    @Override
    public void close() throws Exception {
        if (thread != null) {
            thread.interrupt();
        }
        connector.close();
    }

    /**
     * A job's topics bear its name, so the saved offsets tell whose state this is. The enumerator cannot refuse it:
     * Flink only logs what fails there while a job is being set up.
     */
    private void requireOwn(KafkaPartitionSplit saved) {
        if (!saved.getTopic().equals(history.topic())) {
            throw new SuppressRestartsException(new BadInputException(
                    "the saved state belongs to the job named '%1$s', and this job's name is '%2$s'. Start it without that state, or set name: %1$s"
                            .formatted(jobOf(saved.getTopic()), jobOf(history.topic()))));
        }
    }

    private static String jobOf(String topic) {
        return topic.substring(0, topic.lastIndexOf('.'));
    }
}
