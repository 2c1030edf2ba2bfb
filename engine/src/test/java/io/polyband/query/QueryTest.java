package io.polyband.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest {
    private static final Bound ONE = Bound.absolute(1);

    @Test
    void anItemThatNoTickCouldCarryIsRefusedInAShortMessageButStillCompiles() {
        String expression = "`" + "📈".repeat(100_000) + "`";

        assertThatThrownBy(() -> Query.of("q", expression, ONE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("longer than 1000 characters")
                .message()
                .hasSizeLessThan(200);
        assertThat(new Query("q", expression, ONE, null, List.of()).compile().items())
                .hasSize(1);
        assertThat(Query.of("q", "x".repeat(1_000), ONE).compile().items()).hasSize(1);
    }

    @Test
    void aConstantIsAFormula() {
        assertThat(Query.of("q", "5000", ONE).compile().valueAt(new double[0])).isEqualTo(5000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1/0", "sqrt(-1)", "1e308*10", "0^-1", "1/(1e308*10)"})
    void aConstantWithoutAValueIsRefused(String expression) {
        assertThatThrownBy(() -> Query.of("q", expression, ONE)).hasMessageContaining("undefined or too large");
    }

    @Test
    void aBoundOfMillionsOfDigitsIsReadOrRefusedInAShortMessage() {
        String digits = "3".repeat(20_000_000);

        assertThat(Bound.parse("0." + digits + "%", null)).isEqualTo(new Bound(1.0 / 3, 0));
        for (String wrong : List.of(digits, digits + "x", "1e" + digits)) {
            assertThatThrownBy(() -> Bound.parse(wrong, null))
                    .isInstanceOf(BadInputException.class)
                    .message()
                    .hasSizeLessThan(200);
        }
    }
}
