package io.polyband.filter;

/**
 * An item's value at a time.
 *
 * @param ts epoch milliseconds
 * @param value not finite when the source reported NaN, infinity or null
 * @param band for a source that filters for itself, how far the item may drift before its next tick
 * @param validForMs for such a source, the time within which it will speak again; 0 for a plain tick
 */
public record Tick(String item, long ts, double value, double band, long validForMs) {
    private static final long GONE = -1;

    /** A plain tick, which the job filters. */
    public Tick(String item, long ts, double value) {
        this(item, ts, value, 0, 0);
    }

    /** No value, but word that an item's source is cut off: nothing that it has said up to {@code ts} can be relied on. */
    public static Tick gone(String item, long ts) {
        return new Tick(item, ts, Double.NaN, 0, GONE);
    }

    public boolean isGone() {
        return validForMs == GONE;
    }

    /** Whether the source has filtered this item already. */
    public boolean filteredAtSource() {
        return validForMs > 0;
    }
}
