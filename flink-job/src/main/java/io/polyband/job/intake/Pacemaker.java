package io.polyband.job.intake;

import io.polyband.clock.Pacing;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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

    /** From the {@link ClockFeedback}, and the answer to a reader, which pauses all its partitions while it is {@code held}. */
    record Paced(Pacing pacing, boolean held) implements SourceEvent {
        static final Paced NONE = new Paced(Pacing.NONE, false);
    }

    private final SplitEnumeratorContext<KafkaPartitionSplit> context;

    private final Saved saved;
    private final Set<Integer> holding = new HashSet<>();
    private Paced latest = Paced.NONE;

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
            latest = new Paced(paced.pacing(), latest.held());
        } else if (event instanceof Hold hold) {
            if (hold.wanted() ? holding.add(hold.subtask()) : holding.remove(hold.subtask())) {
                latest = new Paced(latest.pacing(), !holding.isEmpty());
                context.registeredReaders().keySet().forEach(reader -> context.sendEventToSourceReader(reader, latest));
            }
        } else if (event instanceof Ask && context.registeredReaders().containsKey(subtask)) {
            context.sendEventToSourceReader(subtask, latest);
        }
    }

    @Override
    public void addReader(int subtask) {
        // After a failure the readers go back to their last checkpoint, and wait for the next run.
        latest = Paced.NONE;
        holding.clear();
        context.sendEventToSourceReader(subtask, saved);
        super.addReader(subtask);
    }
}
