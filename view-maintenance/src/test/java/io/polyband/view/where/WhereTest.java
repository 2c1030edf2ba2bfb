package io.polyband.view.where;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.view.field.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhereTest {
    private static final Map<String, Value> USER = Map.of(
            "followers", Value.of(12_088),
            "price", new Value.Text("9.50"),
            "tier", new Value.Text("it's gold"),
            "verified", new Value.Flag(true),
            "odd name", Value.of(-1),
            "id", new Value.Numeric(new BigDecimal("1234567890123456789")),
            "city", new Value.Null());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            count > 1000 and followers > 10000            | YES
            count >= 1205 or followers < 1e4              | NO
            not count = 1204 or followers != 12088.0      | NO
            count = 1 and count = 2 or count == 1204      | YES
            count = 1 AND (count = 2 OR count <> 3)       | NO
            followers > count                             | YES
            10 > price and price > 9                      | YES
            price = '9.5'                                 | NO
            tier = 'it''s gold' and tier != "silver"      | YES
            verified = true and `odd name` <= -1          | YES
            id = 1234567890123456788                      | NO
            not city = 'Oslo'                             | UNKNOWN
            tier > 5                                      | UNKNOWN
            city = 'Oslo' or count > 0                    | YES
                    followers / count > 10 and abs(price) < 10    | YES
                    NOT (-1 > `odd name`) and 2*price = 19        | YES
                    followers / (count - 1204) > 1                | UNKNOWN
            """)
    void givesTheVerdictOfSql(String condition, Verdict expected) {
        assertThat(Where.parse(condition, USER.keySet()).test(1204, USER)).isEqualTo(expected);
    }

    @Test
    void aNumberOfMillionsOfDigitsIsRefusedInAShortMessage() {
        for (String end : List.of("", "x")) {
            assertThatThrownBy(() -> Where.parse("a > 1" + "0".repeat(5_000_000) + end, List.of()))
                    .isInstanceOf(IllegalArgumentException.class)
                    .message()
                    .hasSizeLessThan(400);
        }
    }

    @Test
    void theCountRulesAKeyOutOnlyIfNoValueCouldSaveIt() {
        assertThat(Where.parse("count > 5 and a > 1", List.of()).rulesOut(5)).isTrue();
        assertThat(Where.parse("count > 5 and a > 1", List.of()).rulesOut(6)).isFalse();
        assertThat(Where.parse("count > 5 or a > 1", List.of()).rulesOut(5)).isFalse();
        assertThat(Where.parse("not (count < 5 or a > 1)", List.of()).rulesOut(4))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            count >               | column 8, at the end
            count > 1 && tier = 2 | column 11, at '&& tier = 2': expected an operator
            (count > 1            | ')' for the '(' at column 1
            followers             | expected one of
            followers > 10k       | column 15, at 'k'
            tier = 'gold          | column 8, at ''gold': this quote is never closed
            tier = gold           | 'gold' is neither count nor one of the fields
            """)
    void namesTheMistake(String condition, String message) {
        assertThatThrownBy(() -> Where.parse(condition, USER.keySet()))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void findsWhereAFieldInsideArithmeticTurnsTheVerdict() {
        Where where = Where.parse("followers / count > 10 and 5 < followers", List.of());

        assertThat(where.thresholds("followers", 1204, USER))
                .map(value -> Math.round(value.number()))
                .containsExactly(12_040L, 5L);
    }

    @Test
    void refusesEndlessNesting() {
        assertThatThrownBy(() -> Where.parse("(".repeat(100_000), List.of()))
                .hasMessageContaining("nested deeper than");
    }
}
