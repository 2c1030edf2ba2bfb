package io.polyband.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class TopicLossesTest {
    private static final int LATENESS = 200;
    private static final int KEYED = 0;
    private static final int UNKEYED = 1;
    private static final byte[] KEY = "x".getBytes(UTF_8);
    private static final int HOME = Utils.toPositive(Utils.murmur2(KEY)) % 2;
    private static final int OTHER = 1 - HOME;

    private final TopicLosses losses = new TopicLosses(2, 2, LATENESS);

    @Test
    void aLossOnAnotherPartitionTouchesOnlyTheItemWithoutAKey() {
        tick(HOME, KEYED, 1_000, false);
        losses.gap(OTHER);
        tick(OTHER, UNKEYED, 5_000, false);

        assertThat(certainFrom()).containsExactly(Long.MIN_VALUE, 5_201);
    }

    @Test
    void aPartitionThatAloneWasEmptiedMayHaveHeldAnyTickOfAnItemWithoutAKey() {
        tick(HOME, KEYED, 1_000, false);
        tick(HOME, UNKEYED, 1_000, false);
        losses.gap(OTHER);

        assertThat(certainFrom()).containsExactly(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    @Test
    void lateTicksAfterAGapSayNothingOfWhenItEnds() {
        losses.gap(HOME);
        tick(HOME, KEYED, 10, true);
        tick(HOME, KEYED, 5_000, false);
        tick(HOME, KEYED, 6_000, false);

        assertThat(certainFrom()[KEYED]).isEqualTo(5_200);
    }

    @Test
    void ofTheGapsThatCompactionLeavesTheLastCounts() {
        losses.gap(HOME);
        tick(HOME, KEYED, 1_000, false);
        losses.gap(HOME);
        tick(HOME, KEYED, 7_000, false);

        assertThat(certainFrom()[KEYED]).isEqualTo(7_200);
    }

    private void tick(int partition, int item, long ts, boolean late) {
        losses.tick(new ConsumerRecord<>("ticks", partition, 0, item == KEYED ? KEY : null, null), item, ts, late);
    }

    private long[] certainFrom() {
        long[] certainFrom = {Long.MIN_VALUE, Long.MIN_VALUE};
        losses.raise(certainFrom);
        return certainFrom;
    }
}
