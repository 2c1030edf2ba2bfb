package io.polyband.job.intake;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.SplitEnumeratorMetricGroup;

/**
 * What the connector's enumerator is told of its source.
 *
 * @param oneReader whether all partitions go to the first reader, however many reactive mode has started
 * @param patient whether a failure to find the topics is waited out. The enumerator would restart the whole job.
 */
record EnumeratorContext(SplitEnumeratorContext<KafkaPartitionSplit> flink, boolean oneReader, boolean patient)
        implements SplitEnumeratorContext<KafkaPartitionSplit> {

    @Override
    public int currentParallelism() {
        return oneReader ? 1 : flink.currentParallelism();
    }

    /** Only the discovery of partitions is periodic. The readers' surveys meet the same failure, and report it. */
    @Override
    public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler, long delay, long period) {
        flink.callAsync(
                call,
                (found, failure) -> {
                    if (failure == null || !patient) {
                        handler.accept(found, failure);
                    }
                },
                delay,
                period);
    }

    @Override
    public <T> void callAsync(Callable<T> call, BiConsumer<T, Throwable> handler) {
        flink.callAsync(call, handler);
    }

    @Override
    public SplitEnumeratorMetricGroup metricGroup() {
        return flink.metricGroup();
    }

    @Override
    public void sendEventToSourceReader(int subtask, SourceEvent event) {
        flink.sendEventToSourceReader(subtask, event);
    }

    @Override
    public Map<Integer, ReaderInfo> registeredReaders() {
        return flink.registeredReaders();
    }

    @Override
    public void assignSplits(SplitsAssignment<KafkaPartitionSplit> splits) {
        flink.assignSplits(splits);
    }

    @Override
    public void signalNoMoreSplits(int subtask) {
        flink.signalNoMoreSplits(subtask);
    }

    @Override
    public void runInCoordinatorThread(Runnable action) {
        flink.runInCoordinatorThread(action);
    }
}
