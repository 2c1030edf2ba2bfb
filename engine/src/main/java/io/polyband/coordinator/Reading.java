package io.polyband.coordinator;

import io.polyband.query.Query;

/**
 * What the statements say of an instance, before any bound is applied. Audits take it for the truth when every tick is
 * stated, and baselines for what they know.
 *
 * @param family the number of its family
 * @param query its id and thresholds
 * @param value NaN, like the interval's ends, unless the formula is defined
 * @param doubted whether ticks or rows that it rests on may be missing
 */
public record Reading(
        int family, Query query, Kind kind, double value, double low, double high, boolean doubted, boolean late) {

    /** How much can be said of the value. */
    public enum Kind {
        DEFINED,
        UNDEFINED,
        /** The formula is undefined in part of the interval at most. */
        UNDECIDABLE,
        /** The instance has ended. */
        GONE
    }
}
