package io.polyband.view.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForecastTest {
    @ParameterizedTest
    @CsvSource({"7.3, false", "12, false", "41.7, false", "7.3, true", "41.7, true", "900, true"})
    void aScheduleIsFoundAtUnevenLookUps(double period, boolean timed) {
        Random random = new Random(1);
        Timeline timeline = Timeline.EMPTY;
        double now = 0.3 * period;
        for (int lookUp = 0; lookUp < 40; lookUp++) {
            double gap = period * (0.2 + 0.7 * random.nextDouble());
            boolean changed = now % period + gap >= period;
            now += gap;
            timeline = timed
                    ? timeline.afterTimed(gap, now % period, changed ? -Math.log(period) - 0.5 : -0.5)
                    : timeline.after(gap, changed, Math.log(0.5));
        }

        Forecast forecast = Forecast.of(timeline, new PeriodPrior());

        double next = period - now % period;
        assertThat(forecast.evidence()).isGreaterThan(5);
        assertThat(forecast.changeAfter(0)).isCloseTo(next, within(0.15 * period));
        assertThat(forecast.chance(next + 0.2 * period, next + 0.8 * period)).isLessThan(0.1);
    }

    @Test
    void changesAtRandomShowNoSchedule() {
        Random random = new Random(1);
        Timeline timeline = Timeline.EMPTY;
        for (int lookUp = 0; lookUp < 60; lookUp++) {
            double gap = 2 + 10 * random.nextDouble();
            double quiet = Math.exp(-gap / 10);
            boolean changed = random.nextDouble() > quiet;
            timeline = timeline.after(gap, changed, Math.log(changed ? 1 - quiet : quiet));
        }

        assertThat(Optional.ofNullable(Forecast.of(timeline, new PeriodPrior()))
                        .map(Forecast::evidence)
                        .orElse(-1.0))
                .isNegative();
    }
}
