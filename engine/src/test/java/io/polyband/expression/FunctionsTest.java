package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.MathContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionsTest {
    private static final MathContext DIGITS = new MathContext(420);

    /** Published values of the normal distribution, from the middle out to where it nearly underflows. */
    @ParameterizedTest
    @CsvSource({
        "1, 0.8413447460685429",
        "-1.96, 0.024997895148220435",
        "-3, 0.0013498980316300946",
        "-5, 2.866515718791939e-7",
        "-10, 7.619853024160525e-24",
        "-37, 5.725571222524577e-300"
    })
    void theNormalDistributionHasItsKnownValues(double x, double expected) {
        assertThat(Normal.distribution(x) / expected).isCloseTo(1, within(Normal.ERROR / 10));
    }

    /** Φ(x) - 1/2 is the density times a series, so the ratio of two such differences needs neither π nor rounding. */
    @Test
    void theNormalDistributionKeepsItsStatedErrorAroundTheChangeOfMethod() {
        BigDecimal scale = new BigDecimal("0.341344746068542948585232545632").divide(series(1), DIGITS);
        for (double x = -6; x < 0; x += 1.0 / 16) {
            double exact = series(x).multiply(scale).add(new BigDecimal("0.5")).doubleValue();
            assertThat(Normal.distribution(x) / exact).isCloseTo(1, within(Normal.ERROR / 2));
        }
    }

    /** The integral of exp(-t²/2) from 0 to x, term by term. */
    private static BigDecimal series(double x) {
        BigDecimal power = new BigDecimal(x);
        BigDecimal sum = BigDecimal.ZERO;
        for (int n = 0; n < 200; n++) {
            sum = sum.add(power.divide(BigDecimal.valueOf(2L * n + 1), DIGITS));
            power = power.multiply(new BigDecimal(-x * x / 2)).divide(BigDecimal.valueOf(n + 1L), DIGITS);
        }
        return sum;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sin(x)                | 1    | 2    | 0.8414709848 | 1
            cos(x)                | 3    | 3.5  | -1           | -0.9364566873
            sin(x)                | 1e15 | 2e15 | -1           | 1
            tan(x)                | -1   | 1    | -1.557407725 | 1.557407725
            atan2(x, -1)          | -0.1 | 0.1  | -3.141592654 | 3.141592654
            atan2(x, 1)           | -1   | 1    | -0.785398163 | 0.785398163
            hypot(x, 4)           | -3   | 1    | 4            | 5
            0.5^x                 | -1   | 2    | 0.25         | 2
            acos(cos(x))          | -1   | 1    | 0            | 1
            sqrt(ln(x))           | 1    | 1    | 0            | 0
            if(x > 0, 1/x, 7)     | -2   | 0    | 7            | 7
            if(x > 1, 10, x)      | 0    | 2    | 0            | 10
            if(x = 1, 10, 0)      | 1    | 1    | 10           | 10
            default(y, 2*x)       | 1    | 2    | 2            | 4
            if(x < 3, x, y)       | 1    | 2    | 1            | 2
            """)
    void anIntervalHoldsThePeaksAndJumpsInsideIt(String text, double low, double high, double least, double most) {
        Enclosure enclosure = enclose(text, low, high);

        assertThat(new double[] {enclosure.low(), enclosure.high()})
                .containsExactly(new double[] {least, most}, within(1e-8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tan(x)                        | 1.5 | 1.6
            tan(x)                        | 1   | 7.5
            ln(x)                         | 0   | 1
            asin(x)                       | 0.5 | 1.01
            (-2)^x                        | 1   | 2
            min(exp(x), 1)                | 1   | 800
            max(y, x)                     | 1   | 2
            if(x > 0, 1/x, 7)             | -1  | 1
            if(x > 5 and 1/(x - 1) > 0, 1, 2) | 0 | 2
            """)
    void aPoleOrTheEdgeOfADomainLeavesNoInterval(String text, double low, double high) {
        assertThat(enclose(text, low, high).isDefined()).isFalse();
    }

    @Test
    void aDefaultStandsInForADefinitionOnlyWhileThatLacksAnItem() {
        Enclosure enclosure = new Enclosure(Formula.of(Parser.parsePrinted("default(1/x, 5)")));
        assertThat(enclosure.low()).isEqualTo(5);

        enclosure.move(0, 0, -1, 1);
        assertThat(enclosure.isDefined()).isFalse();
    }

    @Test
    void theMeanValueFormIsNotTrustedAcrossAJump() {
        Enclosure enclosure = enclose("if(x > 1, x + 10, x) - x", 0.5, 1.25);
        MeanValueForm form = new MeanValueForm();
        form.narrow(enclosure);

        assertThat(form.high()).isGreaterThanOrEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exp(x)",
                "ln(x)",
                "log10(x)",
                "sin(x)",
                "cos(x)",
                "tan(x)",
                "asin(x)",
                "acos(x)",
                "atan(x)",
                "ncdf(x)",
                "atan2(x, 2)",
                "atan2(2, x)",
                "hypot(x, 2)",
                "x^x",
                "min(x, 2)",
                "max(x, 2)",
                "if(x < 1, x^2, 1/0)",
                "default(x, 1/0)"
            })
    void aSlopeIsTheLimitOfItsDifferences(String text) {
        Formula formula = Formula.parse(text);
        Box box = new Box();
        box.resize(1);
        box.set(0, 0.3, 0.3, 0.3);
        Slopes slopes = new Slopes();
        slopes.compute(formula, box);
        double difference =
                (formula.valueAt(new double[] {0.3 + 1e-6}) - formula.valueAt(new double[] {0.3 - 1e-6})) / 2e-6;

        assertThat(new double[] {slopes.leastSlope(0), slopes.greatestSlope(0)})
                .containsExactly(new double[] {difference, difference}, within(1e-7));
    }

    /** Any other item than x has no value. */
    private static Enclosure enclose(String text, double low, double high) {
        Formula formula = Formula.parse(text);
        Enclosure enclosure = new Enclosure(formula);
        enclosure.move(formula.items().indexOf("x"), low / 2 + high / 2, low, high);
        return enclosure;
    }
}
