package io.polyband.band;

import java.io.Serializable;

/**
 * What a shard's queries have to say of an item that other shards read too. Prices are in messages for each unit of the item's variance, which
 * makes them the same over any span of time.
 *
 * @param bandPrice what one more unit of band would cost the queries
 * @param rangePrice the same for one more unit of range
 * @param load that of the fullest query at the bands that the prices ask for
 * @param bend how fast the load of any of them can grow as the item moves
 * @param band the band that they allow for now
 */
public record Quote(double bandPrice, double rangePrice, double load, double bend, double band)
        implements Serializable {
    /** The quote of no queries. */
    public static final Quote NONE = new Quote(0, 0, 0, 0, Double.POSITIVE_INFINITY);

    /** The quote of both shards' queries together. */
    public Quote and(Quote other) {
        return new Quote(
                bandPrice + other.bandPrice,
                rangePrice + other.rangePrice,
                Math.max(load, other.load),
                Math.max(bend, other.bend),
                Math.min(band, other.band));
    }
}
