package io.polyband.solver.paper;

import io.polyband.expression.Box;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.query.Query;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bands that one query asks of its items, and the ranges in which they stand. It is recomputed as a whole. Under
 * Half and Half, each half of a query is an assignment of its own. Arrays are indexed by the formula's slots.
 */
final class Assignment {
    final Query query;
    final Formula formula;
    final TrackedItem[] sources;

    /** What the geometric programs solve; empty if the formula takes the interval constraint. */
    final List<Part> parts;

    /** The rates with which the bands were computed. */
    final double[] rates;

    private final @Nullable Band[] bands;
    private final double[] centres;
    private final double[] ranges;

    /** The items before this slot have a value. None ever loses it. */
    private int known;

    /** Whether the bands must be recomputed, or have never been computed. */
    boolean outdated = true;

    /** Refreshes of its items so far, and the count at which to look at their rates again. */
    long refreshes;

    long nextReview;

    Assignment(Query query, Formula formula, TrackedItem[] sources, List<Part> parts) {
        this.query = query;
        this.formula = formula;
        this.sources = sources;
        this.parts = parts;
        rates = new double[sources.length];
        bands = new Band[sources.length];
        centres = new double[sources.length];
        ranges = new double[sources.length];
        nextReview = sources.length;
    }

    int size() {
        return sources.length;
    }

    boolean hasAllValues() {
        while (known < sources.length && sources[known].isKnown()) {
            known++;
        }
        return known == sources.length;
    }

    /** Drops all bands and ranges, and centres those to come on the items' present values. */
    void clear() {
        Arrays.fill(bands, null);
        Arrays.fill(ranges, Double.POSITIVE_INFINITY);
        Arrays.setAll(centres, slot -> sources[slot].value());
        outdated = false;
    }

    /** Asks for at most this band, until the item has moved further than {@code range}. */
    void require(int slot, Band band, double range) {
        Band before = bands[slot];
        bands[slot] = before == null ? band : Narrowest.of(before, band);
        ranges[slot] = Math.min(ranges[slot], range);
    }

    /** Asks for every change of every item, and to try again at the next one. */
    void requireEveryChange() {
        clear();
        for (int slot = 0; slot < size(); slot++) {
            require(slot, Band.EXACT, 0);
        }
    }

    /** The band asked of an item, if any. */
    @Nullable
    Band band(int slot) {
        return bands[slot];
    }

    boolean isInRange(int slot) {
        return Math.abs(sources[slot].value() - centres[slot]) <= ranges[slot];
    }

    /** Fills a box with each item's present value, give or take its reach. */
    void surround(Box box, double[] reach) {
        box.resize(size());
        for (int slot = 0; slot < size(); slot++) {
            double value = sources[slot].value();
            box.set(slot, value, Math.nextDown(value - reach[slot]), Math.nextUp(value + reach[slot]));
        }
    }
}
