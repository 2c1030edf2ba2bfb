package io.polyband.query;

import io.polyband.definition.Definition;
import java.io.Serializable;
import java.util.List;

/**
 * What makes a query a family: where its rows come from, and the rules for them.
 *
 * @param source {@link #TICKS}, or a table's id
 * @param key the table's key columns
 * @param skips whether a row is left out of an aggregate while one of its items has no value
 * @param forgetAfter how long a row from ticks outlives its last tick, in milliseconds, or {@link #NEVER}
 * @param maxInstances in one shard
 * @param maxRows of one instance with an aggregate
 * @param definitions those that a row may come to use
 */
public record From(
        String source,
        List<String> key,
        boolean skips,
        long forgetAfter,
        int maxInstances,
        int maxRows,
        List<Definition> definitions)
        implements Serializable {

    public static final String TICKS = "ticks";
    public static final long NEVER = Long.MAX_VALUE;
    public static final int DEFAULT_MAX_INSTANCES = 2_000_000;
    public static final int DEFAULT_MAX_ROWS = 1_000_000;

    /** With the default limits, and no definitions yet. */
    public static From ticks(boolean skips, long forgetAfter) {
        return new From(TICKS, List.of(), skips, forgetAfter, DEFAULT_MAX_INSTANCES, DEFAULT_MAX_ROWS, List.of());
    }

    /** With the default limits, and no definitions yet. */
    public static From table(String id, List<String> key, boolean skips) {
        return new From(id, key, skips, NEVER, DEFAULT_MAX_INSTANCES, DEFAULT_MAX_ROWS, List.of());
    }

    public boolean isTicks() {
        return source.equals(TICKS);
    }

    public From withLimits(int instances, int rows) {
        return new From(source, key, skips, forgetAfter, instances, rows, definitions);
    }

    From with(List<Definition> reachable) {
        return new From(source, key, skips, forgetAfter, maxInstances, maxRows, reachable);
    }
}
