package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes at which a cost of the square of the formula would never come to an end. */
class LargeFormulaTest {

    @ParameterizedTest
    @ValueSource(strings = {"*x", "/x"})
    void movingAnItemThatIsEveryFactorCostsOneEvaluation(String factor) {
        Enclosure enclosure = new Enclosure(Formula.parse("x" + factor.repeat(499_998)));

        for (int move = 0; move < 20; move++) {
            double value = move % 2 == 0 ? 1 : -1;
            enclosure.move(0, value, value, value);
            assertThat(new double[] {enclosure.low(), enclosure.high()}).containsOnly(value);
        }
    }

    @Test
    void movingOneOfManyFactorsCostsOnlyAFewOfThem() {
        Formula formula = Formula.parse(
                IntStream.range(0, 130_000).mapToObj(item -> "x" + item).collect(Collectors.joining("*")));
        Enclosure enclosure = new Enclosure(formula);
        for (int slot = 0; slot < formula.items().size(); slot++) {
            enclosure.move(slot, 1, 1, 1);
        }

        for (int slot = 0; slot < formula.items().size(); slot++) {
            enclosure.move(slot, -1, -1, -1);
            assertThat(enclosure.value()).isEqualTo(slot % 2 == 0 ? -1 : 1);
        }
    }

    @Test
    void movingEveryItemAtTheBottomOfADeepNestCostsAFewEvaluations() {
        String sum = IntStream.range(0, 100_000).mapToObj(item -> "x" + item).collect(Collectors.joining("+"));
        Formula formula = Formula.parse("(".repeat(199) + sum + (")" + "*1".repeat(250)).repeat(199));
        Enclosure enclosure = new Enclosure(formula);

        for (int value = 1; value <= 10; value++) {
            for (int slot = 0; slot < formula.items().size(); slot++) {
                enclosure.move(slot, value, value, value);
            }
            assertThat(enclosure.value()).isEqualTo(100_000.0 * value);
        }
    }
}
