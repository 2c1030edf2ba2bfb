package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.polyband.input.BadInputException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -x^2                | -9
            (-x)^2              | 9
            x^-1 * 6            | 2
            x^2^3               | 6561
            x^(1/2) - sqrt(x)   | 0
            x - 2 - 1           | 0
            12 / x / 2          | 2
            1e-3*x + .5 + 2.    | 2.503
            abs(1 - x) * -x     | -6
            x - -x              | 6
            pi * x              | 9.42477796076938
            x-1+2-3+4-5+6-7+8-9 | -2
            """)
    void followsTheUsualRulesWithXAt3(String text, double expected) {
        assertThat(Formula.parse(text).valueAt(new double[] {3})).isCloseTo(expected, within(1e-12));
    }

    @Test
    void aWordIsAFunctionOnlyBeforeAParenthesisAndBackticksQuoteAnything() {
        assertThat(Formula.parse("sqrt + sqrt(abs) * `7203.T` / `pi` - a.b_1 + A.b_1")
                        .items())
                .containsExactly("sqrt", "abs", "7203.T", "pi", "a.b_1", "A.b_1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            x + * y | column 5, at '* y': expected a number
            2x      | column 2, at 'x': expected an operator
            (x + y  | ')' for the '(' at column 1
            x)      | column 2, at ')': this ')' closes nothing
            x^y     | column 3, at 'y': an exponent must be a constant
            x^(1/0) | not a finite number
            log(x)  | column 1, at 'log(x)': unknown function
            x + `y  | column 5, at '`y': this backtick is never closed
            1e999*x | too large
            x +     | column 4, at the end
            """)
    void anErrorPointsAtItsColumn(String text, String message) {
        assertThatThrownBy(() -> Parser.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void readsAPortfolioOfManyThousandTerms() {
        String text = IntStream.range(0, 20_000)
                .mapToObj(term -> "2*s" + term + "*fx")
                .collect(Collectors.joining(" + "));
        double[] ones = IntStream.rangeClosed(0, 20_000).mapToDouble(item -> 1).toArray();

        assertThat(Formula.parse(text).valueAt(ones)).isEqualTo(40_000);
    }

    @Test
    void refusesWhatIsTooLongOrTooDeep() {
        assertThat(Formula.parse("(".repeat(Parser.MAX_DEPTH) + "x" + ")".repeat(Parser.MAX_DEPTH))
                        .items())
                .containsExactly("x");
        assertThatThrownBy(() -> Parser.parse("(".repeat(100_000) + "x")).hasMessageContaining("limit of 200");
        assertThatThrownBy(() -> Parser.parse("-".repeat(100_000) + "x")).hasMessageContaining("limit of 200");
        assertThatThrownBy(() -> Parser.parse("x+".repeat(Parser.MAX_LENGTH) + "x"))
                .hasMessageContaining("limit is 1000000");
    }
}
