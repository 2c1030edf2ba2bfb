package io.polyband.solver.joint;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Formula;
import io.polyband.query.Bound;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One query's demand on the bands: its load, Σ gain·band, must not exceed 1. An item's gain is the steepest slope of
 * the formula by that item anywhere in the ranges, divided by the least bound there. By the mean-value theorem, the
 * coordinator's interval is then within the bound.
 */
final class Constraint {
    final Formula formula;
    final PricedItem[] sources;
    final Bound bound;

    final ResultRate results = new ResultRate();

    /** By slot; infinite where the formula has no finite slope in the ranges. */
    final double[] gain;

    /** How fast the load can grow as each item moves, by slot. */
    final float[] bend;

    /** The part of that growth which is known to come with a rise of the item; negative for a fall. */
    final float[] tilt;

    /** The price of load, in messages: what one more unit costs in results, and the Lagrange multiplier of the bound. */
    double price;

    /** The price never falls below this. */
    double leastPrice;

    /** The load at the ideal bands when they were last fitted. */
    double lastLoad;

    /** How many of its items have no value. */
    int missing;

    /** Whether the gains are out of date. */
    boolean stale;

    Constraint(Formula formula, PricedItem[] sources, Bound bound) {
        this.formula = formula;
        this.sources = sources;
        this.bound = bound;
        gain = new double[sources.length];
        bend = new float[sources.length];
        tilt = new float[sources.length];
    }

    /**
     * Starts from what was known of an earlier version of the query, if that had the same items. Their order may
     * differ, as when a trade has moved a row to the end.
     */
    boolean inherit(Constraint earlier) {
        Map<PricedItem, Integer> slots = new HashMap<>();
        IntStream.range(0, earlier.sources.length).forEach(slot -> slots.put(earlier.sources[slot], slot));
        if (sources.length != slots.size() || !Stream.of(sources).allMatch(slots::containsKey)) {
            return false;
        }
        price = earlier.price;
        for (int slot = 0; slot < sources.length; slot++) {
            int before = requireNonNull(slots.get(sources[slot]));
            bend[slot] = earlier.bend[before];
            tilt[slot] = earlier.tilt[before];
        }
        return true;
    }

    boolean hasBands() {
        for (PricedItem source : sources) {
            if (source.band > 0) {
                return true;
            }
        }
        return false;
    }

    /** The part of the load that an item carries with this band. */
    double share(int slot, double band) {
        return band == 0 ? 0 : gain[slot] * band;
    }

    double load() {
        double load = 0;
        for (int slot = 0; slot < sources.length; slot++) {
            load += share(slot, sources[slot].band);
        }
        return load;
    }

    double idealLoad() {
        double load = 0;
        for (int slot = 0; slot < sources.length; slot++) {
            load += share(slot, sources[slot].idealBand);
        }
        return load;
    }
}
