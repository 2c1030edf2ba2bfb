package io.polyband.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.polyband.input.BadInputException;
import java.util.Random;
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
                    2^x + x^x           | 35
                    ln(exp(x)) + log10(100) + hypot(x, 4) | 10
                    sin(pi/2) + cos(x - 3) + tan(atan(x)) | 5
                    asin(1) + acos(0) + atan2(x, 0) - 1.5*pi | 0
                    ncdf(x - 3)         | 0.5
                    min(x, 2, 5) + max(x, 1) + clamp(x, 0, 1) | 6
                    if(x > 2 and not(x = 4) or x <= 0, 1, 1/0) | 1
                    if(not x >= 3 or x != 3, 1/0, 2) | 2
                    default(x, 7) + (x < 4) | 4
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
            sum(x)  | column 1, at 'sum(x)': this is an aggregate over rows, which only a query with 'from' has
                    max(x)  | only a query with 'from'
                    2*{n}   | column 3, at '{n}': this is a column
                    ln(x,y) | ln takes 1 argument, not 2
                    1<x<2   | column 4, at '<2': comparisons do not chain
                    if(x+1, 2, 3)   | column 7, at ', 2, 3)': expected one of <
                    default(2*x, 0) | must be an item or a definition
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
    void theWordsOfTestsAreStillGoodNamesForItems() {
        assertThat(Formula.parse("and + or*not - if / default + not - max").items())
                .containsExactly("and", "or", "not", "if", "default", "max");
    }

    @Test
    void whatIsPrintedReadsBackWithTheSameValue() {
        Random random = new Random(1);
        for (int attempt = 0; attempt < 2_000; attempt++) {
            Expression written = Parser.parse(RandomFormula.next(random).text() + " - `a``b c`*`pi`^-2");
            Formula formula = Formula.of(written);
            Formula printed = Formula.of(Parser.parsePrinted(written.text()));
            double[] values = random.doubles(formula.items().size(), -1, 3).toArray();

            assertThat(printed.items()).isEqualTo(formula.items());
            assertThat((Double) printed.valueAt(values)).isEqualByComparingTo(formula.valueAt(values));
        }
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
