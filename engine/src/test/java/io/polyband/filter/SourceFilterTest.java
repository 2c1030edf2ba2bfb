package io.polyband.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SourceFilterTest {

    @Property(tries = 200, seed = "1")
    void theLastRecordAlwaysCoversTheValueAndIsRenewedInTime(@ForAll long seed) {
        Random random = new Random(seed);
        List<Tick> sent = new ArrayList<>();
        SourceFilter filter = new SourceFilter(100, sent::add);
        double value = 0;
        for (long ts = 0; ts < 20_000; ts += random.nextInt(20) == 0 ? random.nextInt(2_000) : random.nextInt(10)) {
            value += random.nextGaussian();
            filter.offer("x", ts, value);
            if (random.nextInt(30) == 0) {
                filter.apply("x", Band.fixed(random.nextDouble(10)));
            }
            Tick last = sent.get(sent.size() - 1);
            assertThat(value).isBetween(last.value() - last.band(), last.value() + last.band());
            assertThat(ts).isBetween(last.ts(), last.ts() + last.validForMs());
        }
        for (int index = 1; index < sent.size(); index++) {
            Tick before = sent.get(index - 1);
            assertThat(sent.get(index).ts()).isBetween(before.ts(), before.ts() + before.validForMs());
        }
    }

    @Test
    void aTickOutOfTimeOrderIsRefused() {
        SourceFilter filter = new SourceFilter(100, tick -> {});
        filter.offer("x", 20, 100.5);

        assertThatThrownBy(() -> filter.offer("x", 10, 103)).hasMessageContaining("time order");
    }

    @Test
    void aBandThatCameFirstAppliesFromTheFirstTickAndAResendRepeatsTheLatestValue() {
        List<Tick> sent = new ArrayList<>();
        SourceFilter filter = new SourceFilter(100, sent::add);
        filter.apply("x", Band.fixed(1));
        filter.offer("x", 0, 5);
        filter.offer("x", 10, 5.5);
        filter.resend();

        assertThat(sent).containsExactly(new Tick("x", 0, 5, 1, 300), new Tick("x", 10, 5.5, 1, 300));
    }
}
