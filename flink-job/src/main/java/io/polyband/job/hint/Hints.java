package io.polyband.job.hint;

import io.polyband.item.Hint;
import java.util.List;

/** The hints that have changed, for every shard. */
public record Hints(List<Hint> hints) {}
