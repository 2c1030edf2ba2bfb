package io.polyband.solver.paper;

import io.polyband.filter.Band;

/** Combines the bands that several queries ask of one item. */
final class Narrowest {
    private Narrowest() {}

    /**
     * A band that is nowhere wider than either. The wider of the two has width to spare, so its range counts only from
     * where it would have narrowed to the other's width. Most queries then have no say in an item's range at all.
     */
    static Band of(Band first, Band second) {
        Band narrow = first.width() <= second.width() ? first : second;
        Band wide = first.width() <= second.width() ? second : first;
        if (wide.shrink() == 0 || narrow.width() == 0) {
            return narrow;
        }
        double spare = (wide.width() - narrow.width()) / wide.shrink();
        double low = Math.max(narrow.low(), wide.low() - spare);
        double high = Math.min(narrow.high(), wide.high() + spare);
        if (low == narrow.low() && high == narrow.high() && wide.shrink() <= narrow.shrink()) {
            return narrow;
        }
        return new Band(narrow.width(), 0, Math.min(low, high), high, Math.max(narrow.shrink(), wide.shrink()));
    }
}
