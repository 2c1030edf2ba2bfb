package io.polyband.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class QueryWarningsTest {

    @Test
    void aHyphenatedNameWithoutBackticksIsPointedOut() {
        assertThat(slips("2*BTC-USD", "1", null)).singleElement().asString().contains("write `BTC-USD`");
        assertThat(slips("2*`BTC-USD` - ETH + x-y", "1", null)).isEmpty();
    }

    @Test
    void aPercentBoundOnADifferenceNeedsAFloor() {
        assertThat(slips("1000*(bid - ask)/rate", "1%", null))
                .singleElement()
                .asString()
                .contains("give it a floor");
        assertThat(slips("1000*(bid - ask)/rate", "1%", 5.0)).isEmpty();
        assertThat(slips("-a*b - c", "1%", null)).isEmpty();
    }

    @Test
    void nestedQuotientsAndEndlessHyphensAreEachLookedAtOnce() {
        assertThat(slips("x/(".repeat(190) + "x" + ")".repeat(190), "1%", null)).isEmpty();
        assertThat(slips("AA-".repeat(330_000) + "AAx", "1", null)).isEmpty();
    }

    @Test
    void aWarningQuotesOnlyTheStartOfALongName() {
        assertThat(slips("AA-".repeat(1_000) + "AA", "1", null))
                .singleElement()
                .asString()
                .hasSizeLessThan(300);
    }

    private static List<String> slips(String expression, String bound, Double floor) {
        return QueryWarnings.in(List.of(Query.of("q", expression, Bound.parse(bound, floor))));
    }
}
