package io.polyband.expression;

/**
 * Narrows an enclosure by the mean-value theorem: over a box around the point c, f(x) lies in f(c) + f'(box)·(x - c).
 * Plain evaluation treats each occurrence of an item as free to move alone, so it gives {@code x*y - x*z} a wide
 * interval even when y and z are close. This form does not.
 *
 * <p>Scratch space that serves any number of formulas in turn. Not thread-safe.
 */
public final class MeanValueForm {
    private final Box box = new Box();
    private final Slopes slopes = new Slopes();
    private final double[] term = new double[2];
    private final double[] sum = new double[2];

    /** Intersects a defined enclosure with the mean-value form, at the cost of about four evaluations. */
    public void narrow(Enclosure enclosure) {
        Formula formula = enclosure.formula();
        enclosure.copyTo(box);
        slopes.evaluate(formula, box, false);
        Intervals.set(sum, 0, slopes.low(), slopes.high());
        slopes.compute(formula, box);
        for (int slot = 0; slot < formula.items().size(); slot++) {
            if (box.low(slot) < box.high(slot)) {
                double below = Intervals.down(box.low(slot) - box.value(slot));
                double above = Intervals.up(box.high(slot) - box.value(slot));
                Intervals.multiply(term, 0, slopes.leastSlope(slot), slopes.greatestSlope(slot), below, above);
                Intervals.add(sum, 0, sum[0], sum[1], term[0], term[1]);
            }
        }
        if (Double.isFinite(high() - low())) {
            Intervals.set(sum, 0, Math.max(low(), enclosure.low()), Math.min(high(), enclosure.high()));
        } else {
            Intervals.set(sum, 0, enclosure.low(), enclosure.high());
        }
    }

    public double low() {
        return sum[0];
    }

    public double high() {
        return sum[1];
    }
}
