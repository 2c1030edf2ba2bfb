package io.polyband.item;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HinterTest {
    private final Hinter hinter = new Hinter();

    private static ItemState ticked(String item) {
        return new ItemState(item, 1, 1, 0, 0, null, true);
    }

    @ParameterizedTest
    @CsvSource({
        "APPL, AAPL", "aapl, AAPL", "EUR/USD, EURUSD", "EURUDS, EURUSD", "pump1.presure, pump1.pressure",
        "pump1.press, pump1.pressure", "pump2.pressure,", "MSFT,", "y,", "AAPL,"
    })
    void findsTheNameThatWasMeantButNeverAnotherDevice(String typed, String meant) {
        NameIndex names = new NameIndex();
        List.of("AAPL", "EURUSD", "pump1.pressure", "x").forEach(names::add);

        assertThat(names.nearest(typed)).isEqualTo(Optional.ofNullable(meant));
    }

    @Test
    void aHintComesWhenTheRealNameDoesAndGoesWhenTheItemTicks() {
        hinter.accept(ItemState.unseen("APPL", true));
        assertThat(hinter.search()).isEmpty();

        hinter.accept(ticked("AAPL"));
        assertThat(hinter.search()).containsExactly(new Hint("APPL", "'APPL' has never come; did you mean 'AAPL'?"));
        assertThat(hinter.search()).isEmpty();

        hinter.accept(ticked("APPL"));
        assertThat(hinter.search()).containsExactly(new Hint("APPL", null));
    }

    @Test
    void anItemWhoseTicksAreAllRefusedIsNotTakenForAMistypedOne() {
        hinter.accept(ticked("volts"));
        hinter.accept(new ItemState("volt", Long.MIN_VALUE, Double.NaN, 0, 3, "no number", true));

        assertThat(hinter.search()).containsExactly(new Hint("volt", "all ticks of 'volt' were refused: no number"));
    }

    @Test
    void madeUpNamesCannotCrowdOutTheCountsOfAnItemThatIsHeld() {
        ItemLog log = new ItemLog();
        Map<String, ItemState> listed = new HashMap<>();
        log.list(Stream.of(ticked("real")), 0, (before, after) -> listed.put(after.item(), after));
        IntStream.range(0, 10_000).forEach(i -> log.countRefused("junk" + i, "no number"));
        log.countLate("real");
        log.list(Stream.of(ticked("real")), 1_000, (before, after) -> listed.put(after.item(), after));

        assertThat(listed).hasSizeLessThan(300);
        assertThat(listed.get("real").late()).isOne();
    }
}
