package io.polyband.job.clock;

import io.polyband.clock.Pacing;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Epoch;
import org.jspecify.annotations.Nullable;

/**
 * An epoch as the report hears of it.
 *
 * @param pacing now and then, what the readers are to hear once the filter has taken the epoch
 * @param inherited the totals of older state, once
 */
public record ClockNews(Epoch epoch, @Nullable Pacing pacing, Totals inherited) {}
