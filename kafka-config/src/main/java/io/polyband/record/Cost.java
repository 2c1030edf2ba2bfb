package io.polyband.record;

import java.nio.charset.StandardCharsets;

/**
 * What it has cost to keep queries within their bounds.
 *
 * @param messages refreshes, notices and bands
 * @param bytes of the records' keys and values, before Kafka frames or compresses them
 */
public record Cost(long messages, long results, long bytes) {
    public static final Cost ZERO = new Cost(0, 0, 0);

    /** The bytes of one record. */
    public static int bytesOf(String key, byte[] value) {
        return key.getBytes(StandardCharsets.UTF_8).length + value.length;
    }

    public Cost plus(Cost other) {
        return new Cost(messages + other.messages, results + other.results, bytes + other.bytes);
    }

    /** Messages and results together. */
    public long records() {
        return messages + results;
    }
}
