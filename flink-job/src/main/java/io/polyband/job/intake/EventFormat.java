package io.polyband.job.intake;

import io.polyband.input.BadInputException;
import io.polyband.view.join.KeyedEvent;
import java.io.Serializable;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Lets a {@link TickSource} read a view's events, so that they get the ticks' clock, pacing and dead letters. */
public interface EventFormat extends Serializable {
    /** Tells this reader's consumer group from the job's others. */
    String name();

    Decoder decoder();

    /** Reads the events in one Kafka record. An instance is used by one thread. */
    interface Decoder {
        /**
         * Gives an event for each key, or throws a {@link BadInputException} with the reason for a dead letter.
         *
         * @param latestAllowed the wall clock plus {@code max-ahead}
         */
        List<KeyedEvent> decode(ConsumerRecord<byte[], byte[]> record, long now, long latestAllowed);
    }
}
