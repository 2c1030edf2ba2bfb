package io.polyband.job.sink;

import org.jspecify.annotations.Nullable;

/** A Kafka record on its way to a sink. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are handed on to the producer, never shared or compared.
public record Outgoing(@Nullable String key, byte[] value) {}
