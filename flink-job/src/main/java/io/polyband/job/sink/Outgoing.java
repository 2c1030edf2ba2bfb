package io.polyband.job.sink;

import org.jspecify.annotations.Nullable;

/**
 * A Kafka record on its way to a sink.
 *
 * @param value null for a tombstone
 * @param topic null for the sink's own
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are handed on to the producer, never shared or compared.
public record Outgoing(
        @Nullable String key,
        byte @Nullable [] value,
        @Nullable String topic) {
    public Outgoing(@Nullable String key, byte @Nullable [] value) {
        this(key, value, null);
    }
}
