package io.polyband.job.intake;

import io.polyband.feed.BandRecord;
import io.polyband.lane.Lanes;
import io.polyband.topic.BandFeed;
import io.polyband.topic.KafkaSettings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The bands of the present solver, of which each subtask reads some partitions. It has no splits and no state, so a bands topic that is
 * missing, broken or ahead of a checkpoint cannot fail the job. The filter takes only its own run's bands, so
 * those that are clearly older are not even passed on.
 */
public final class BandSource implements Source<BandBatch, SourceSplit, Boolean> {
    private static final long serialVersionUID = 1L;

    /** Allows for a solver whose clock is behind. */
    private static final long HEAD_START_MS = 60_000;

    private final KafkaSettings kafka;
    private final String job;
    private final Lanes lanes;

    public BandSource(KafkaSettings kafka, String job, Lanes lanes) {
        this.lanes = lanes;
        this.kafka = kafka;
        this.job = job;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<BandBatch, SourceSplit> createReader(SourceReaderContext context) {
        return new Reader(context);
    }

    @Override
    public SplitEnumerator<SourceSplit, Boolean> createEnumerator(SplitEnumeratorContext<SourceSplit> context) {
        return new NoSplits();
    }

    @Override
    public SplitEnumerator<SourceSplit, Boolean> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, Boolean state) {
        return new NoSplits();
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return new Constant<>(() -> "bands");
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new Constant<>(true);
    }

    private final class Reader implements SourceReader<BandBatch, SourceSplit> {
        private final FutureCompletingBlockingQueue<List<BandRecord>> handover =
                new FutureCompletingBlockingQueue<>(16);
        private final long since = System.currentTimeMillis() - HEAD_START_MS;
        private final BandFeed feed;

        Reader(SourceReaderContext context) {
            feed = BandFeed.startShare(
                    kafka, job, context.getIndexOfSubtask(), context.currentParallelism(), this::handOver);
        }

        private void handOver(List<BandRecord> bands) {
            try {
                handover.put(0, bands);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public InputStatus pollNext(ReaderOutput<BandBatch> output) {
            List<BandRecord> bands = handover.poll();
            if (bands == null) {
                return InputStatus.NOTHING_AVAILABLE;
            }
            bands.stream()
                    .filter(band -> band.sentAt() >= since)
                    .collect(Collectors.groupingBy(band -> lanes.of(band.item())))
                    .forEach((lane, own) -> output.collect(new BandBatch(lane, own)));

            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return handover.getAvailabilityFuture();
        }

        @Override
        public void close() {

            feed.close();
        }

        @Override
        public List<SourceSplit> snapshotState(long checkpoint) {
            return List.of();
        }

        @Override
        public void start() {}

        @Override
        public void addSplits(List<SourceSplit> splits) {}

        @Override
        public void notifyNoMoreSplits() {}
    }

    private static final class NoSplits implements SplitEnumerator<SourceSplit, Boolean> {
        @Override
        public Boolean snapshotState(long checkpoint) {
            return true;
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {}

        @Override
        public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public void close() {}
    }

    private record Constant<T>(T value) implements SimpleVersionedSerializer<T> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(T ignored) {
            return new byte[0];
        }

        @Override
        public T deserialize(int version, byte[] bytes) {
            return value;
        }
    }
}
