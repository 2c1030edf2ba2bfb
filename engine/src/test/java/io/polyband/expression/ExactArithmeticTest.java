package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every interval holds the exact value, with no tolerance, from the smallest doubles to the largest. */
class ExactArithmeticTest {
    private static final int CASES = 20_000;

    private final Random random = new Random(1);
    private final double[] out = new double[2];

    private interface Operation {
        void apply(double[] out, int at, double aLow, double aHigh, double bLow, double bHigh);
    }

    private record Side(double value, double low, double high) {}

    @Test
    void aSumHoldsTheExactOne() {
        assertHolds(Intervals::add, Rational::plus);
    }

    @Test
    void aProductHoldsTheExactOne() {
        assertHolds(Intervals::multiply, Rational::times);
    }

    @Test
    void aQuotientHoldsTheExactOne() {
        assertHolds(Intervals::divide, Rational::over);
    }

    @Test
    void aQuotientOfTinyNumbersIsDefined() {
        Intervals.divide(out, 0, 1e-320, 2e-320, 3e-320, 4e-320);

        assertThat(out[0]).isBetween(0.24, 0.25);
        assertThat(out[1]).isBetween(0.66, 0.67);
    }

    /** For the exponent p/4, low ≤ x^(p/4) ≤ high is checked as low⁴ ≤ x^p ≤ high⁴. */
    @ParameterizedTest
    @ValueSource(doubles = {2, 3, 7, -1, -2, -3, 0, 1, 0.5, -0.5, 1.5, 0.25, 2.75, -1.25})
    void aPowerAndItsSlopeHoldTheExactOnes(double exponent) {
        Formula formula = Formula.parse("x^" + exponent);
        Slopes slopes = new Slopes();
        Box box = new Box();
        box.resize(1);
        int values = 0;
        int derivatives = 0;
        for (int attempt = 0; attempt < 3_000; attempt++) {
            Side side = side();
            double x = pointOf(side);
            Intervals.power(out, 0, side.low(), side.high(), exponent);
            if (isFinite(out[0], out[1])) {
                assertThat(holdsPower(Rational.of(out[0]), Rational.of(out[1]), x, exponent))
                        .as("%s at %s", side, x)
                        .isTrue();
                values++;
            }
            box.set(0, side.value(), side.low(), side.high());
            slopes.compute(formula, box);
            if (exponent != 0 && isFinite(slopes.leastSlope(0), slopes.greatestSlope(0))) {
                Rational first = Rational.of(slopes.leastSlope(0)).over(Rational.of(exponent));
                Rational last = Rational.of(slopes.greatestSlope(0)).over(Rational.of(exponent));
                assertThat(holdsPower(exponent > 0 ? first : last, exponent > 0 ? last : first, x, exponent - 1))
                        .as("the slope over %s at %s", side, x)
                        .isTrue();
                derivatives++;
            }
        }
        assertThat(values).isGreaterThan(1_000);
        assertThat(derivatives).isGreaterThanOrEqualTo(exponent == 0 ? 0 : 1_000);
    }

    /** At -1 the slope of x^n is -n for every even n. */
    @Test
    void theSlopeOfAHugeEvenPowerKeepsItsSign() {
        Box box = new Box();
        box.resize(1);
        box.set(0, -1, -1, -1);
        Slopes slopes = new Slopes();
        slopes.compute(Formula.parse("x^1e17"), box);

        assertThat(-1e17).isBetween(slopes.leastSlope(0), slopes.greatestSlope(0));
    }

    @Test
    void afterAnyMovesTheEnclosureTheMeanValueFormAndTheSlopesHoldTheExactValues() {
        MeanValueForm form = new MeanValueForm();
        Slopes slopes = new Slopes();
        Box box = new Box();
        int values = 0;
        int narrowed = 0;
        int derivatives = 0;
        for (int attempt = 0; attempt < 4_000; attempt++) {
            ExactFormula exact = ExactFormula.next(random);
            Formula formula = Formula.parse(exact.text());
            Enclosure enclosure = new Enclosure(formula);
            Map<String, Double> point = new HashMap<>();
            for (int round = 0; round < 4; round++) {
                for (int slot = 0; slot < formula.items().size(); slot++) {
                    for (int moves = random.nextInt(3) + (round == 0 ? 1 : 0); moves > 0; moves--) {
                        Side side = side();
                        enclosure.move(slot, side.value(), side.low(), side.high());
                        point.put(formula.items().get(slot), pointOf(side));
                    }
                }
                if (!enclosure.isDefined()) {
                    continue;
                }
                Rational truth = exact.at(point);
                form.narrow(enclosure);
                assertThat(truth.isWithin(enclosure.low(), enclosure.high()) && truth.isWithin(form.low(), form.high()))
                        .as("%s at %s", exact.text(), point)
                        .isTrue();
                values++;
                narrowed += form.low() > enclosure.low() || form.high() < enclosure.high() ? 1 : 0;

                enclosure.copyTo(box);
                slopes.compute(formula, box);
                for (int slot = 0; slot < formula.items().size(); slot++) {
                    if (isFinite(slopes.leastSlope(slot), slopes.greatestSlope(slot))) {
                        Rational slope = exact.slopeAt(point, formula.items().get(slot));
                        assertThat(slope.isWithin(slopes.leastSlope(slot), slopes.greatestSlope(slot)))
                                .as("slope %d of %s at %s", slot, exact.text(), point)
                                .isTrue();
                        derivatives++;
                    }
                }
            }
        }
        assertThat(values).isGreaterThan(10_000);
        assertThat(narrowed).isGreaterThan(300);
        assertThat(derivatives).isGreaterThan(10_000);
    }

    @Test
    void aLongProductOfRepeatedFactorsAndDivisorsHoldsTheExactOne() {
        for (int attempt = 0; attempt < 20; attempt++) {
            double[] values = random.doubles(7, 0.8, 1.25).toArray();
            StringBuilder text = new StringBuilder("1");
            Rational truth = Rational.ONE;
            for (int factor = 200 + random.nextInt(600); factor > 0; factor--) {
                int item = random.nextInt(values.length);
                boolean divides = random.nextBoolean();
                text.append(divides ? "/x" : "*x").append(item);
                truth = divides ? truth.over(Rational.of(values[item])) : truth.times(Rational.of(values[item]));
            }
            Formula formula = Formula.parse(text.toString());
            Enclosure enclosure = new Enclosure(formula);
            for (int slot = 0; slot < formula.items().size(); slot++) {
                double value = values[Integer.parseInt(formula.items().get(slot).substring(1))];
                enclosure.move(slot, value, value, value);
            }

            assertThat(truth.isWithin(enclosure.low(), enclosure.high())).isTrue();
            assertThat(enclosure.high() / enclosure.low()).isLessThan(1 + 1e-11);
        }
    }

    private void assertHolds(Operation operation, BinaryOperator<Rational> exact) {
        int checked = 0;
        for (int attempt = 0; attempt < CASES; attempt++) {
            Side a = side();
            Side b = side();
            operation.apply(out, 0, a.low(), a.high(), b.low(), b.high());
            if (isFinite(out[0], out[1])) {
                Rational truth = exact.apply(Rational.of(pointOf(a)), Rational.of(pointOf(b)));
                assertThat(truth.isWithin(out[0], out[1])).as("%s and %s", a, b).isTrue();
                checked++;
            }
        }
        assertThat(checked).isGreaterThan(CASES / 2);
    }

    private static boolean holdsPower(Rational low, Rational high, double base, double exponent) {
        if (exponent == Math.rint(exponent)) {
            Rational power = Rational.of(base).power((int) exponent);
            return low.compareTo(power) <= 0 && high.compareTo(power) >= 0;
        }
        Rational fourth = Rational.of(base).power((int) (4 * exponent));
        return base >= 0
                && (low.signum() <= 0 || low.power(4).compareTo(fourth) <= 0)
                && high.signum() >= 0
                && high.power(4).compareTo(fourth) >= 0;
    }

    private Side side() {
        double value = Extremes.next(random);
        double band = Extremes.bandFor(value, random);
        return new Side(value, value - band, value + band);
    }

    private double pointOf(Side side) {
        return Extremes.within(side.low(), side.high(), random);
    }

    private static boolean isFinite(double low, double high) {
        return Double.isFinite(low) && Double.isFinite(high);
    }
}
