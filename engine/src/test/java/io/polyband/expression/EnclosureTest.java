package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EnclosureTest {

    /** Roots inside a formula have no exact value, so this compares with plain doubles. */
    @Test
    void everyPointOfTheBoxHasItsValueInsideBothIntervals() {
        Random random = new Random(1);
        int defined = 0;
        for (int attempt = 0; attempt < 3_000; attempt++) {
            defined += checkRandomBox(random) ? 1 : 0;
        }

        assertThat(defined).isGreaterThan(1_500);
    }

    /** Returns whether the formula was defined, so that there was something to check. */
    private static boolean checkRandomBox(Random random) {
        RandomFormula written = RandomFormula.next(random);
        Formula formula = Formula.parse(written.text());
        Enclosure enclosure = new Enclosure(formula);
        double[] centres =
                random.doubles(formula.items().size(), -4, 8).map(Math::rint).toArray();
        double[] bands = random.doubles(centres.length, -0.5, 1.5)
                .map(band -> Math.max(0, band))
                .toArray();
        for (int slot = 0; slot < centres.length; slot++) {
            enclosure.move(slot, centres[slot], centres[slot] - bands[slot], centres[slot] + bands[slot]);
        }
        if (!enclosure.isDefined()) {
            return false;
        }
        MeanValueForm form = new MeanValueForm();
        form.narrow(enclosure);

        for (int sample = 0; sample < 30; sample++) {
            Map<String, Double> point = new HashMap<>();
            for (int slot = 0; slot < centres.length; slot++) {
                double offset = random.nextBoolean() ? random.nextInt(3) - 1 : random.nextDouble(-1, 1);
                point.put(formula.items().get(slot), centres[slot] + offset * bands[slot]);
            }
            double value = written.at(point);
            assertThat(value + 0.0).as(written.text()).isBetween(enclosure.low() + 0.0, enclosure.high() + 0.0);
            double rounding = 1e-9 * (1 + Math.abs(value));
            assertThat(value).as(written.text()).isBetween(form.low() - rounding, form.high() + rounding);
        }
        return true;
    }

    @Test
    void aFormulaIsEvaluatedAsWrittenNotExpanded() {
        // Expanded to x² - 2xy + y², the same bands would give ±4000.
        Enclosure enclosure = around("(x - y)^2", 0.5, 1000, 1000);

        assertThat(enclosure.low()).isZero();
        assertThat(enclosure.high()).isCloseTo(1, within(1e-9));
    }

    @Test
    void theMeanValueFormSeesThatARepeatedItemCancels() {
        Enclosure enclosure = around("x*y - x*z", 0, 100, 50, 50);
        enclosure.move(0, 100, 99, 101);
        MeanValueForm form = new MeanValueForm();
        form.narrow(enclosure);

        assertThat(enclosure.high() - enclosure.low()).isCloseTo(200, within(1e-6));
        assertThat(form.high() - form.low()).isLessThan(1e-9);
    }

    @Test
    void whatRoundingLosesStaysInsideTheInterval() {
        Enclosure enclosure = around("(1e16 + x) - 1e16", 0, 0.7);

        assertThat(new BigDecimal("0.7"))
                .isBetween(BigDecimal.valueOf(enclosure.low()), BigDecimal.valueOf(enclosure.high()));
    }

    @Test
    void anExactZeroStaysExactAndABandAcrossAPoleIsUndefined() {
        assertThat(around("sqrt(x + y - z)", 0, 1, 2, 3).high()).isZero();
        assertThat(around("1/x", 1, 0.5).isDefined()).isFalse();
        assertThat(around("sqrt(x)", 1, 0.5).isDefined()).isFalse();
        assertThat(around("(1/x)^0", 0, 0).isDefined()).isFalse();
    }

    private static Enclosure around(String text, double band, double... values) {
        Enclosure enclosure = new Enclosure(Formula.parse(text));
        for (int slot = 0; slot < values.length; slot++) {
            enclosure.move(slot, values[slot], values[slot] - band, values[slot] + band);
        }
        return enclosure;
    }
}
