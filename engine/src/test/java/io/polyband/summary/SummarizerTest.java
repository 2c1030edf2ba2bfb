package io.polyband.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.polyband.query.Periods;
import io.polyband.time.Durations;
import io.polyband.time.IsoTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummarizerTest {
    private static final Periods SECONDS = Periods.of(Duration.ofSeconds(10), ZoneOffset.UTC);

    private final List<PeriodSummary> summaries = new ArrayList<>();
    private final Summarizer summarizer = new Summarizer(summaries::add);

    @Test
    void figuresGoByTimeAndLeaveOutWhatWasVoidedOrUnknown() {
        claim(2_000, 10, 1);
        claim(6_000, 999, 1);
        claim(6_000, 20, 2);
        claim(8_000, Double.NaN, Double.NaN);
        summarizer.pass(9_998);
        assertThat(summaries).isEmpty();
        summarizer.pass(19_999);

        assertThat(summaries).map(PeriodSummary::coverage).containsExactly(0.6, 0.0);
        assertThat(summaries.get(1).figures()).isEmpty();
        Map<String, PeriodSummary.Figure> figures = summaries.get(0).figures();
        assertThat(figures.keySet()).containsExactly("first", "last", "min", "max", "mean", "integral");
        assertThat(figures.values().stream()
                        .mapToDouble(PeriodSummary.Figure::value)
                        .toArray())
                .containsExactly(new double[] {10, 20, 10, 20, 80.0 / 6, 80}, within(1e-9));
        assertThat(figures.values().stream()
                        .mapToDouble(PeriodSummary.Figure::error)
                        .toArray())
                .containsExactly(new double[] {1, 2, 1, 2, 8.0 / 6, 8}, within(1e-9));
    }

    @Test
    void aSavedClaimEndsWhereARunStartsThatNoLongerHasItsQuery() {
        claim(0, 10, 1);
        Summarizer restored = new Summarizer(summaries::add);
        summarizer.snapshotChanges(gone -> {}, restored::restore);

        restored.startRun(4_000);
        restored.pass(100_000);

        assertThat(summaries)
                .singleElement()
                .extracting(PeriodSummary::coverage)
                .isEqualTo(0.4);
    }

    @ParameterizedTest
    @CsvSource({
        "1d, 2025-03-30T12:00:00Z, 2025-03-29T23:00:00Z, 2025-03-30T22:00:00Z",
        "7d, 2025-03-30T12:00:00Z, 2025-03-23T23:00:00Z, 2025-03-30T22:00:00Z",
        "1h, 2025-03-30T01:30:00Z, 2025-03-30T01:00:00Z, 2025-03-30T02:00:00Z",
        "8h, 2025-03-30T21:00:00Z, 2025-03-30T15:00:00Z, 2025-03-30T22:00:00Z"
    })
    void periodsFollowTheZonesMidnightThroughAChangeOfClocks(String every, String at, String from, String to) {
        Periods periods = Periods.of(Durations.parse(every), ZoneId.of("Europe/Berlin"));

        assertThat(Instant.ofEpochMilli(periods.startOf(IsoTime.toMillis(at)))).isEqualTo(from);
        assertThat(Instant.ofEpochMilli(periods.endOf(IsoTime.toMillis(at)))).isEqualTo(to);
    }

    private void claim(long ts, double value, double error) {
        summarizer.accept(new Claimed("q", ts, value, error, false, SECONDS));
    }
}
