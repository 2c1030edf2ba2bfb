package io.polyband.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HoursTest {

    /** 2025-03-07 is a Friday, and New York's clocks go forward on the Sunday after it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mon-Fri 09:30-16:00 America/New_York | 2025-03-07T15:00:00Z | 10m | 2025-03-07T15:10:00Z
            Mon-Fri 09:30-16:00 America/New_York | 2025-03-07T20:56:00Z | 10m | 2025-03-10T13:36:00Z
            Mon-Fri 09:30-16:00 America/New_York | 2025-03-08T03:00:00Z | 10m | 2025-03-10T13:40:00Z
            Mon-Fri 09:30-16:00 America/New_York | 2025-03-10T19:59:00Z | 2m  | 2025-03-12T13:31:00Z
            Sun-Thu 22:00-21:00 UTC              | 2025-03-07T20:59:00Z | 2m  | 2025-03-09T22:01:00Z
            00:00-24:00 UTC                      | 2025-03-07T23:59:00Z | 2m  | 2025-03-08T00:01:00Z
            sat, sun 8:00-9:00 +02:00            | 2025-03-07T00:00:00Z | 3h  | 2025-03-15T07:00:00Z
            """)
    void silenceCountsOnlyWithinTheHoursAndNotOnAHoliday(String span, String since, String silence, String until) {
        Hours hours = new Hours(List.of(span), Set.of(LocalDate.of(2025, 3, 11)));

        assertThat(Instant.ofEpochMilli(hours.after(
                        IsoTime.toMillis(since), Durations.parse(silence).toMillis())))
                .isEqualTo(until);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mon-Fri 09:30-16:00            | and a zone
            Mo-Fr 09:30-16:00 UTC          | is no day
            Mon 09:61-16:00 UTC            | no time of day
            Mon 09:30-16:00 America/Gotham | expected a zone
            """)
    void aMistakeIsNamed(String span, String message) {
        assertThatThrownBy(() -> new Hours(List.of(span), Set.of())).hasMessageContaining(message);
    }
}
