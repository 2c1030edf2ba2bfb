package io.polyband.plan;

import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * One shard's place in a job.
 *
 * @param owns whether the query or instance with an id is this shard's
 * @param laneOf an item's lane, which is below {@code lanes}
 */
public record Share(int shard, int shards, Predicate<String> owns, ToIntFunction<String> laneOf, int lanes) {}
