package io.polyband.job.state;

import java.util.Map;

/**
 * How far a topic has been read.
 *
 * @param topicId empty until it is known
 * @param since a partition without an offset is read from this wall-clock time on
 * @param offsets by partition, the next to read
 */
public record TopicPosition(String topicId, long since, Map<Integer, Long> offsets) {
    /** The same position in the topic that now has this id. One that was made anew is read from its start. */
    public TopicPosition in(String id) {
        return topicId.isEmpty() || topicId.equals(id)
                ? new TopicPosition(id, since, offsets)
                : new TopicPosition(id, 0, Map.of());
    }
}
