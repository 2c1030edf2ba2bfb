package io.polyband.job.intake;

import io.polyband.clock.Pacer;
import io.polyband.clock.Pacing;
import io.polyband.clock.Progress;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;

/**
 * The connector's enumerator, which also hosts the readers' {@link Pacer}. It holds the readers of ticks back until the
 * queries topic has been read, and then pauses partitions that run far ahead of the clock.
 */
final class Pacemaker extends ForwardingEnumerator {

    /** From a reader. */
    record Reported(Progress progress) implements SourceEvent {}

    /** From the {@link ClockFeedback}. */
    record ClockAt(long time) implements SourceEvent {}

    /** To a reader that joins: how many partitions the saved state knows of each topic. */
    record Saved(Map<String, Integer> topicSizes) implements SourceEvent {}

    /** The answer to a reader. */
    record Paced(Pacing pace) implements SourceEvent {}

    private final SplitEnumeratorContext<KafkaPartitionSplit> context;
    private final TickTopics topics;
    private final Saved saved;
    private Pacer pacer;

    Pacemaker(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector,
            SplitEnumeratorContext<KafkaPartitionSplit> context,
            TickTopics topics,
            Saved saved) {
        super(connector);
        this.saved = saved;
        this.context = context;
        this.topics = topics;
        pacer = newPacer(topics);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof ClockAt clock) {
            pacer.follow(clock.time());
        } else if (event instanceof Reported reported
                && context.registeredReaders().containsKey(subtask)) {

            context.sendEventToSourceReader(subtask, new Paced(pacer.answer(reported.progress())));
        }
    }

    @Override
    public void addReader(int subtask) {
        // After a failure the readers go back to their last checkpoint, and so must the pacer's clock.
        pacer = newPacer(topics);
        context.sendEventToSourceReader(subtask, saved);
        super.addReader(subtask);
    }

    private static Pacer newPacer(TickTopics topics) {
        return new Pacer(topics.ticks().idleAfter().toMillis(), topics.events() != null);
    }
}
