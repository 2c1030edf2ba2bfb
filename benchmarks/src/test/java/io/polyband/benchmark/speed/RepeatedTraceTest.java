package io.polyband.benchmark.speed;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Tick;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepeatedTraceTest {
    @Test
    void itCountsTheTicksUpToAnyTimeThroughTiesAndRepeats() {
        RepeatedTrace trace =
                new RepeatedTrace(List.of(new Tick("a", 10, 1), new Tick("b", 10, 2), new Tick("a", 14, 3)));
        List<Long> times = new ArrayList<>();
        trace.ticks(9).forEachRemaining(tick -> times.add(tick.ts()));

        assertThat(times).containsExactly(10L, 10L, 14L, 15L, 15L, 19L, 20L, 20L, 24L);
        for (long time = 8; time <= 24; time++) {
            long until = time;
            assertThat(trace.ticksUpTo(time))
                    .isEqualTo(times.stream().filter(ts -> ts <= until).count());
        }
    }
}
