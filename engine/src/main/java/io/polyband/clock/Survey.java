package io.polyband.clock;

import java.util.List;
import java.util.Map;

/**
 * What the broker told a reader: first where its partitions end, and then which partitions there are. So all that was
 * written by {@code askedAt} lies before these ends, and no partition is missing that is older than a record before them.
 *
 * @param askedAt the reader's wall clock before the first question, and {@code answeredAt} after the last answer
 * @param topics by the index that they have in a {@linkplain Ranks rank}
 * @param ends by rank, the offset after the last record, whether or not its transaction is open
 */
public record Survey(long askedAt, long answeredAt, List<Shape> topics, Map<Integer, Long> ends) {

    /** A topic's id, which changes if the topic is made anew, and its number of partitions. */
    public record Shape(String id, int size) {}
}
