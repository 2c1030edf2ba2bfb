package io.polyband.feed;

import io.polyband.filter.Tick;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the ticks in one Kafka record. An instance is used by one thread. */
public interface TickDecoder {

    /**
     * Returns the record's ticks; none if it is of a kind to skip.
     *
     * @param timestamp the record's Kafka timestamp
     * @param latestAllowed the wall clock plus {@code max-ahead}: a tick after this time makes the record unreadable
     * @throws io.polyband.input.BadInputException if the record cannot be read, with the reason for its dead letter
     */
    List<Tick> decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed);

    /** The items of a record that {@link #decode} has refused, as far as they can be told. */
    default List<String> itemsOf(byte @Nullable [] key, byte @Nullable [] value) {
        return List.of();
    }
}
