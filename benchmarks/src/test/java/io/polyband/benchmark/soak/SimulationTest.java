package io.polyband.benchmark.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.polyband.benchmark.soak.Simulation.Count;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final long TOPIC_REMADE_DURING_A_RESTORE = 187;

    @Test
    void noResultIsFalseNoPunctualTickIsLateAndTheClockMovesOn() {
        Map<Count, Long> totals = new EnumMap<>(Count.class);
        LongStream.concat(LongStream.rangeClosed(1, 150), LongStream.of(TOPIC_REMADE_DURING_A_RESTORE))
                .forEach(seed -> assertThatCode(() ->
                                Simulation.run(seed).forEach((what, count) -> totals.merge(what, count, Long::sum)))
                        .as("seed " + seed)
                        .doesNotThrowAnyException());

        assertThat(totals)
                .containsOnlyKeys(Count.values())
                .allSatisfy((what, count) -> assertThat(count).as(what.name()).isGreaterThan(50));
        assertThat(totals.get(Count.OK_CHECKS)).isGreaterThan(1_000_000);
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        assertThat(Simulation.run(3)).isEqualTo(Simulation.run(3));
    }
}
