package io.polyband.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class QueueWatchTest {
    private static final long NOW = 1_000_000;

    private final QueueWatch watch = new QueueWatch(3);

    @Test
    void aFullQueueAtTheStartIsNoticedWithoutAnyLaterMessageAlsoIfSomeHaveNoTime() {
        assertThat(watch.hear(NOW, NOW)).isEmpty();
        assertThat(watch.hear(NOW - 5_000, NOW)).isEmpty();
        assertThat(watch.hear(NOW - 4_000, NOW)).hasValue(NOW);
    }

    @Test
    void aLaterBacklogIsNoticedAtItsEndAndAShortOneIsNot() {
        List<OptionalLong> heard = LongStream.of(5, 2_000, 2_000, 5, 2_000, 2_000, 2_000, 5)
                .mapToObj(age -> watch.hear(NOW - age, NOW))
                .toList();

        assertThat(heard.subList(0, 7)).allMatch(OptionalLong::isEmpty);
        assertThat(heard.get(7)).hasValue(0);
    }

    @Test
    void aSecondAlarmWaitsAMinuteSoThatTheAnswersToOneDoNotRaiseTheNext() {
        watch.hear(NOW - 5, NOW);
        List<OptionalLong> heard = LongStream.of(2_000, 2_000, 2_000, 5, 2_000, 2_000, 2_000, 5)
                .mapToObj(age -> watch.hear(NOW - age, NOW))
                .toList();

        assertThat(heard).filteredOn(OptionalLong::isPresent).hasSize(1);
        assertThat(watch.hear(NOW + 59_995, NOW + 60_000)).hasValue(0);
    }
}
