package io.polyband.clock;

import org.jspecify.annotations.Nullable;

/**
 * Where reading a partition carries on.
 *
 * @param topicId the id of the topic in which the offset was found, if it is known
 * @param offset that of the next record; negative while it stands for the partition's beginning or end
 */
public record Bookmark(@Nullable String topicId, long offset) {
    /** Kafka's own number for a partition's oldest record. */
    public static final long BEGINNING = -2;
}
