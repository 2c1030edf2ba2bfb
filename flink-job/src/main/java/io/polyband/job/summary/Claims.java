package io.polyband.job.summary;

import io.polyband.summary.Claimed;
import java.util.List;

/**
 * What a shard has to say of the queries in one lane.
 *
 * @param start the time from which its run publishes
 * @param time no later claim is at or before this time
 */
public record Claims(int lane, long start, long time, List<Claimed> claims) {}
