package io.polyband.summary;

import io.polyband.coordinator.Result;
import io.polyband.query.Periods;
import org.jspecify.annotations.Nullable;

/**
 * As much of a result as a summary needs.
 *
 * @param value NaN if it has none
 * @param periods null if the query has ended, or no longer has summaries
 */
public record Claimed(
        String query,
        long ts,
        double value,
        double error,
        boolean stale,
        @Nullable Periods periods) {

    public static Claimed of(Result result, Periods periods) {
        return result.status() == Result.Status.REMOVED
                ? end(result.query(), result.ts())
                : new Claimed(
                        result.query(),
                        result.ts(),
                        result.value(),
                        result.error(),
                        result.status() == Result.Status.STALE,
                        periods);
    }

    public static Claimed end(String query, long ts) {
        return new Claimed(query, ts, Double.NaN, Double.NaN, false, null);
    }

    Claimed at(long later) {
        return new Claimed(query, later, value, error, stale, periods);
    }
}
