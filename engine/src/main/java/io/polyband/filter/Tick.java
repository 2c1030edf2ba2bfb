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

    /** A plain tick, which the job filters. */
    public Tick(String item, long ts, double value) {
        this(item, ts, value, 0, 0);
    }

    /** Whether the source has filtered this item already. */
    public boolean filteredAtSource() {
        return validForMs > 0;
    }
}
