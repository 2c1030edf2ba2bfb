package io.polyband.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import java.math.BigDecimal;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
    private static final long MINUTE = 1_739_457_060_000L;

    @ParameterizedTest
    @CsvSource({"0, 0", "200ms, 200", "1.5s, 1500", "5 min, 300000", "1h30m, 5400000", "2d, 172800000"})
    void readsDurations(String text, long millis) {
        assertThat(Durations.parse(text)).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-1s", "1,5s", "0.5ms", "3 weeks", "1s2", "99999999999999999999d"})
    void refusesWhatIsNoDuration(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(BadInputException.class);
    }

    @Property(seed = "1", tries = 200)
    void readsBackTheDurationsThatItWrites(@ForAll @LongRange(max = 1_000_000_000) long millis) {
        Duration duration = Duration.ofMillis(millis);
        assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-02-13T14:31:00Z",
                "2025-02-13 14:31",
                "2025-02-13t14:31:00.000999z",
                "2025-02-13T15:31:00+01:00",
                "2025-02-13T20:01:00+0530",
                "2025-02-13 09:31:00-05"
            })
    void readsIsoTimes(String text) {
        assertThat(IsoTime.toMillis(text)).isEqualTo(MINUTE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2025-02-30", "13/02/2025", "2025-02-13T25:00", "+999999999-01-01"})
    void refusesWhatIsNoIsoTime(String text) {
        assertThatThrownBy(() -> IsoTime.toMillis(text)).isInstanceOf(BadInputException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1739457060.0004", "1739457060000", "1739457060000999", "1.739457060000999999e18"})
    void tellsTheUnitOfAnEpochNumberByItsSize(BigDecimal number) {
        assertThat(EpochUnit.likelyFor(number.doubleValue()).toMillis(number)).isEqualTo(MINUTE);
    }

    @Test
    void refusesEpochNumbersOutOfRangeWithoutWritingThemOut() {
        assertThatThrownBy(() -> EpochUnit.SECONDS.toMillis(new BigDecimal("1e999999999")))
                .hasMessageContaining("out of range");
        assertThatThrownBy(() -> EpochUnit.SECONDS.toMillis(Long.MAX_VALUE)).hasMessageContaining("out of range");
    }
}
