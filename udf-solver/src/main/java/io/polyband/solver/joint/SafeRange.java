package io.polyband.solver.joint;

import io.polyband.filter.Band;

/**
 * Tells a source how to look after its queries by itself when it leaves its range. As an item moves, it adds to the
 * load that the other items' bands cause; it makes up for that by giving up its own band at the same rate. On a side
 * where moving only lightens every query, the range is extended instead.
 */
final class SafeRange {
    /** The rates hold to first order only, so the band shrinks this much faster. */
    private static final double MARGIN = 1.5;

    /** A side is harmless if the load is known to fall at this share of the rate at which it could change. */
    private static final double CLEARLY_FALLS = 0.9;

    private SafeRange() {}

    static Band bandFor(PricedItem source) {
        if (source.band == 0) {
            return Band.EXACT;
        }
        double shrink = 0;
        double sharpest = 0;
        boolean riseIsHarmless = true;
        boolean fallIsHarmless = true;
        for (int index = 0; index < source.readers.size(); index++) {
            Constraint constraint = source.readers.query(index);
            int slot = source.readers.slot(index);
            double bend = constraint.bend[slot];
            if (constraint.missing == 0 && bend > 0) {
                shrink = Math.max(shrink, MARGIN * bend / constraint.gain[slot]);
                sharpest = Math.max(sharpest, bend);
                riseIsHarmless &= constraint.tilt[slot] <= -CLEARLY_FALLS * bend;
                fallIsHarmless &= constraint.tilt[slot] >= CLEARLY_FALLS * bend;
            }
        }
        if (sharpest == 0) {
            return Band.fixed(source.band);
        }
        if (Double.isNaN(shrink + source.anchor + source.reach) || Double.isInfinite(source.anchor)) {
            return Band.EXACT;
        }
        // By this distance the load would have fallen to nothing, and may be rising again.
        double harmless = Math.max(source.reach, 1 / sharpest);
        return new Band(
                source.band,
                0,
                source.anchor - (fallIsHarmless ? harmless : source.reach),
                source.anchor + (riseIsHarmless ? harmless : source.reach),
                Math.min(shrink, Float.MAX_VALUE));
    }
}
