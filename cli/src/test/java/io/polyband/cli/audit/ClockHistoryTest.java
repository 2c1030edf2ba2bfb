package io.polyband.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClockHistoryTest {
    @Test
    void aLongHistoryInAnyOrderCallsNoPunctualTickLateAndStillFindsTheVeryLate() {
        ClockHistory clock = new ClockHistory();
        for (int partition = 2; partition >= 0; partition--) {
            for (long wall = partition; wall < 300_000; wall += 3) {
                clock.add(wall, wall - 200);
            }
        }

        assertThat(LongStream.range(1_000, 300_000).filter(wall -> clock.hadPassed(wall - 200, wall)))
                .isEmpty();
        assertThat(LongStream.range(1_000, 300_000).filter(wall -> !clock.hadPassed(wall - 1_000, wall)))
                .isEmpty();
    }
}
