package io.polyband.job.state;

import java.util.Map;

/**
 * How far a topic has been read.
 *
 * @param since a partition without an offset is read from this wall-clock time on
 * @param offsets by partition, the next to read
 */
public record TopicPosition(long since, Map<Integer, Long> offsets) {}
