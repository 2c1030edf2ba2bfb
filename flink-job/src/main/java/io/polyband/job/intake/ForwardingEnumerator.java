package io.polyband.job.intake;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/** The connector's enumerator, for a subclass to add to. */
abstract class ForwardingEnumerator implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
    private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector;

    ForwardingEnumerator(SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector) {
        this.connector = connector;
    }

    @Override
    public void addReader(int subtask) {
        connector.addReader(subtask);
    }

    @Override
    public void start() {
        connector.start();
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        connector.handleSplitRequest(subtask, host);
    }

    @Override
    public void addSplitsBack(List<KafkaPartitionSplit> splits, int subtask) {
        connector.addSplitsBack(splits, subtask);
    }

    @Override
    public KafkaSourceEnumState snapshotState(long checkpoint) throws Exception {
        return connector.snapshotState(checkpoint);
    }

    @Override
    public void close() throws IOException {
        connector.close();
    }
}
