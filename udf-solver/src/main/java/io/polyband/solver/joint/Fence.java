package io.polyband.solver.joint;

import io.polyband.expression.Box;
import io.polyband.expression.Formula;
import io.polyband.expression.Slopes;
import io.polyband.filter.Band;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Keeps a formula defined and below a ceiling, by giving each of its items a corridor. An item's band reaches from its
 * value to the nearer wall, so it widens and narrows by itself as the item moves, and needs no further message.
 */
final class Fence {
    /** A corridor reaches at most this many times an item's size on the side that matters. */
    private static final double WIDEST = 4;

    /** The same if it is the only item, so that drawing back from too wide a corridor costs no other. */
    private static final double WIDEST_ALONE = 1_000;

    /** On a side that only lowers the formula, it reaches so many times further. */
    private static final double HARMLESS = 16;

    private static final double CLEARANCE = 1 - 1e-6;
    private static final double RETREAT = 0.7;
    private static final int MAX_RETREATS = 40;

    private final Formula formula;
    private final double ceiling;
    private final double[] start;
    private final Band[] bands;

    /**
     * Fits corridors around the items' values. Where the formula is not below the ceiling there, they have no width.
     *
     * @param least a band that is safe at any value
     */
    Fence(Formula formula, ToDoubleFunction<String> values, double ceiling, double least) {
        this.formula = formula;
        this.ceiling = ceiling;
        start = formula.items().stream().mapToDouble(values).toArray();
        bands = new Band[start.length];
        Box box = new Box();
        box.resize(start.length);
        Slopes slopes = new Slopes(true);
        surround(box, new double[start.length], new double[start.length]);
        slopes.compute(formula, box);
        double room = (ceiling - slopes.high()) * CLEARANCE / start.length;
        double[] reach = new double[start.length];
        for (int slot = 0; slot < start.length; slot++) {
            double widest = Math.min(
                    room / slopes.steepest(slot),
                    (start.length == 1 ? WIDEST_ALONE : WIDEST) * (1 + Math.abs(start[slot])));
            reach[slot] = widest > 0 ? widest : 0;
        }
        for (int retreat = 0; retreat <= MAX_RETREATS && !holds(box, reach, reach, slopes); retreat++) {
            double factor = retreat < MAX_RETREATS ? RETREAT : 0;
            Arrays.setAll(reach, slot -> reach[slot] * factor);
        }
        double[] down = new double[start.length];
        double[] up = new double[start.length];
        Arrays.setAll(down, slot -> reach[slot] * (slopes.leastSlope(slot) >= 0 ? HARMLESS : 1));
        Arrays.setAll(up, slot -> reach[slot] * (slopes.greatestSlope(slot) <= 0 ? HARMLESS : 1));
        if (!holds(box, down, up, slopes)) {
            surround(box, reach, reach);
        }
        Arrays.setAll(bands, slot -> Band.between(box.low(slot), box.high(slot), least));
    }

    List<String> items() {
        return formula.items();
    }

    double ceiling() {
        return ceiling;
    }

    Band band(int slot) {
        return bands[slot];
    }

    /** Whether every item is still inside its corridor. */
    boolean stands(ToDoubleFunction<String> values) {
        for (int slot = 0; slot < start.length; slot++) {
            double value = values.applyAsDouble(items().get(slot));
            if (Double.compare(value, start[slot]) != 0 && !(bands[slot].at(value) > bands[slot].least())) {
                return false;
            }
        }
        return true;
    }

    /** Whether an item has lost most of its band, so that other corridors may suit better. */
    boolean isCramped(ToDoubleFunction<String> values) {
        return IntStream.range(0, start.length)
                .anyMatch(slot ->
                        bands[slot].at(values.applyAsDouble(items().get(slot))) <= bands[slot].at(start[slot]) / 2);
    }

    /** Whether it gives some item so many times the band that an earlier fence on the same formula leaves it. */
    boolean beats(Fence earlier, double times) {
        return IntStream.range(0, start.length)
                .anyMatch(slot -> bands[slot].at(start[slot]) > times * earlier.bands[slot].at(start[slot]));
    }

    private boolean holds(Box box, double[] down, double[] up, Slopes slopes) {
        surround(box, down, up);
        slopes.compute(formula, box);
        return slopes.high() < ceiling && Double.isFinite(slopes.low());
    }

    private void surround(Box box, double[] down, double[] up) {
        for (int slot = 0; slot < start.length; slot++) {
            box.set(slot, start[slot], start[slot] - down[slot], start[slot] + up[slot]);
        }
    }
}
