package io.polyband.job.alert;

import io.polyband.alert.Judgement;
import java.util.List;

/**
 * What a shard has to say of the alerts in one lane.
 *
 * @param time no later result is at or before this time
 * @param resting whether the clock rests there
 */
public record Verdicts(int lane, long time, boolean resting, List<Judgement> results) {}
