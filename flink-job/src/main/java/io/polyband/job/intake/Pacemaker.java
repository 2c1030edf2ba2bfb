package io.polyband.job.intake;

import io.polyband.clock.Pacing;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;

/** The connector's enumerator, which also tells the readers the latest {@link Pacing} that has been fed back to it. */
final class Pacemaker extends ForwardingEnumerator {

    /** From a reader. */
    record Ask() implements SourceEvent {}

    /** To a reader that joins: how many partitions the saved state knows of each topic. */
    record Saved(Map<String, Integer> topicSizes) implements SourceEvent {}

    /** From the {@link ClockFeedback}, and the answer to a reader. */
    record Paced(Pacing pacing) implements SourceEvent {}

    private final SplitEnumeratorContext<KafkaPartitionSplit> context;

    private final Saved saved;
    private Paced latest = new Paced(Pacing.NONE);

    Pacemaker(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector,
            SplitEnumeratorContext<KafkaPartitionSplit> context,
            Saved saved) {
        super(connector);
        this.saved = saved;
        this.context = context;
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof Paced paced) {
            latest = paced;
        } else if (event instanceof Ask && context.registeredReaders().containsKey(subtask)) {
            context.sendEventToSourceReader(subtask, latest);
        }
    }

    @Override
    public void addReader(int subtask) {
        // After a failure the readers go back to their last checkpoint, and wait for the next run.
        latest = new Paced(Pacing.NONE);
        context.sendEventToSourceReader(subtask, saved);
        super.addReader(subtask);
    }
}
