package io.polyband.job.intake;

import io.polyband.clock.Pacing;
import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;

/**
 * The connector's enumerator, which also tells the readers where the clock stands, so that they can pause partitions
 * that run far ahead of it. This copy of the clock only paces them; the lanes' clocks decide what is late.
 */
final class Pacemaker extends ForwardingEnumerator {

    /** From a reader. */
    record Reported(Progress progress) implements SourceEvent {}

    /** The answer. */
    record Paced(Pacing pace) implements SourceEvent {}

    private final SplitEnumeratorContext<KafkaPartitionSplit> context;
    private final long idleAfter;
    private TickClock clock;

    Pacemaker(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> connector,
            SplitEnumeratorContext<KafkaPartitionSplit> context,
            TickTopics topics) {
        super(connector);
        this.context = context;
        idleAfter = topics.ticks().idleAfter().toMillis();
        clock = new TickClock(idleAfter);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (event instanceof Reported reported && context.registeredReaders().containsKey(subtask)) {
            clock.update(reported.progress());
            context.sendEventToSourceReader(subtask, new Paced(clock.paceFor(reported.progress())));
        }
    }

    @Override
    public void addReader(int subtask) {
        // After a failure the readers go back to their last checkpoint, and so must this clock.
        clock = new TickClock(idleAfter);
        super.addReader(subtask);
    }
}
