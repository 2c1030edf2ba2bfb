package io.polyband.filter;

/**
 * A source's word to the coordinator: from {@code ts} until my next statement, the item is within {@code value} ±
 * {@code band}. An item's statements travel in order, and of two with the same {@code ts} the second stands.
 *
 * @param value NaN if the item reported NaN, infinity or null, or is withdrawn
 * @param late whether a late tick caused this
 * @param changes how often the item's value changed since the previous statement: what {@code exact} would have sent
 * @param metered whether the source filters for itself, so that this has crossed its own link
 */
public record Statement(
        String item, long ts, Kind kind, double value, double band, boolean late, int changes, boolean metered) {

    /** A statement that the job's own filter makes. */
    public Statement(String item, long ts, Kind kind, double value, double band, boolean late, int changes) {
        this(item, ts, kind, value, band, late, changes, false);
    }

    /** Says that from {@code ts} on nothing is stated of an item. */
    public static Statement withdrawal(String item, long ts) {
        return new Statement(item, ts, Kind.WITHDRAWN, Double.NaN, 0, false, 0);
    }

    /** Why a source spoke. Every kind but a refresh is a notice. */
    public enum Kind {
        /** A new value. */
        REFRESH,
        /** The same value: with a tighter band, or as a sign of life. */
        NOTICE,
        /** The item has been silent for too long. The value and band still cover its last tick. */
        STALE,
        /** No query reads the item, so its source will no longer vouch for it. */
        WITHDRAWN,
        /** Ticks that may be the item's were lost. The value and band cover the last that was read. */
        LOST,
        /** A tick of the item was refused as too far behind the clock. The value and band cover its last good one. */
        BEHIND
    }

    public boolean isRefresh() {
        return kind == Kind.REFRESH;
    }

    public boolean hasValue() {
        return !Double.isNaN(value);
    }

    /** The same statement with an equal string for its item, so that whoever keeps both keeps one. */
    @SuppressWarnings("ReferenceEquality")
    public Statement withItem(String same) {
        return same == item ? this : new Statement(same, ts, kind, value, band, late, changes, metered);
    }

    /** The same with the one string that all stages in this process keep for its item. */
    public Statement interned() {
        return withItem(item.intern());
    }

    /** The same statement as old news, for a new reader. It marks no result as late. */
    public Statement repeatedAt(long later) {
        return new Statement(item, Math.max(ts, later), kind, value, band, false, 0, metered);
    }

    /** The low end of what is stated. The filter rounds the same way, so the two agree to the last bit. */
    public double low() {
        return value - band;
    }

    public double high() {
        return value + band;
    }
}
