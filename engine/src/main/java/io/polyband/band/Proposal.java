package io.polyband.band;

import io.polyband.filter.Band;
import org.jspecify.annotations.Nullable;

/**
 * The widest band that one shard's queries allow an item, as chosen at the event time {@code ts}.
 *
 * @param band null once the shard no longer reads the item
 */
public record Proposal(String item, int shard, @Nullable Band band, long ts) {}
