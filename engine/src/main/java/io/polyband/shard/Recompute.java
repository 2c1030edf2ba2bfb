package io.polyband.shard;

import io.polyband.coordinator.Step;
import java.util.List;

/**
 * What a shard's solver is to hear: all that has taken effect since the previous such event.
 *
 * @param shared see {@link io.polyband.lane.Statements#shared}
 */
public record Recompute(int shard, List<Step> steps, List<String> shared) {}
