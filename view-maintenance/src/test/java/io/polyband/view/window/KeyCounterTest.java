package io.polyband.view.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class KeyCounterTest {

    @Property(seed = "4", tries = 300)
    void agreesWithCountingEachWindowFromScratch(
            @ForAll @IntRange(min = 1, max = 30) int size,
            @ForAll @IntRange(min = 1, max = 12) int slide,
            @ForAll @Size(max = 40) List<@IntRange(min = -50, max = 50) Integer> times) {
        SlidingWindows windows = new SlidingWindows(size, slide);
        KeyCounter counter = new KeyCounter(windows, StateMap.inMemory());
        times.forEach(time -> counter.add(time, 1, Long.MIN_VALUE));

        for (long end = windows.endAfter(-60); end < 100; end += slide) {
            long to = end;
            List<Integer> inside =
                    times.stream().filter(t -> t >= to - size && t < to).toList();
            long fresh = inside.stream().filter(t -> t >= to - slide).count();
            assertThat(counter.close("k", end))
                    .isEqualTo(
                            inside.isEmpty() ? null : new KeyCount("k", inside.size(), fresh, Collections.max(inside)));
        }
    }

    @Test
    void anEventCostsTwoWritesHoweverManyWindowsHoldIt() {
        List<Long> written = new ArrayList<>();
        StateMap<Long, KeyCounter.Step> steps = new StateMap<>() {
            @Override
            public KeyCounter.Step get(Long end) {
                return null;
            }

            @Override
            public void put(Long end, KeyCounter.Step step) {
                written.add(end);
            }

            @Override
            public void remove(Long end) {
                written.add(end);
            }
        };
        new KeyCounter(new SlidingWindows(86_400_000, 1000), steps).add(500, 1, Long.MIN_VALUE);

        assertThat(written).containsExactly(1000L, 86_401_000L);
    }

    @Test
    void aLateEventCountsInTheWindowsThatAreStillOpen() {
        KeyCounter counter = new KeyCounter(new SlidingWindows(30, 10), StateMap.inMemory());

        assertThat(counter.add(5, 1, 20)).isEqualTo(30);
        assertThat(counter.close("k", 30).count()).isEqualTo(1);
        assertThat(counter.add(5, 1, 30)).isEqualTo(KeyCounter.NO_WINDOW);
        assertThat(counter.close("k", 40)).isNull();
    }
}
