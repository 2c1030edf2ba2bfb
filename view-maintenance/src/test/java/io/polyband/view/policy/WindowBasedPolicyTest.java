package io.polyband.view.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.view.estimate.Expiry;
import io.polyband.view.field.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowBasedPolicyTest {
    private static final double NOW = 8;
    private static final double WINDOW_SIZE = 4;

    /** A key at time 8, in a window that slides by 1. WBM has no use for the estimates of risk. */
    private record Key(String key, double latestEvent, double lookedUp, double changeInterval) implements Candidate {
        @Override
        public long windowEnd() {
            return (long) NOW;
        }

        @Override
        public Map<String, Value> fields() {
            return Map.of();
        }

        @Override
        public double age() {
            return NOW - lookedUp;
        }

        @Override
        public double stay() {
            return latestEvent + WINDOW_SIZE - NOW;
        }

        @Override
        public Expiry expiry() {
            return Expiry.ofInterval(changeInterval, age());
        }

        @Override
        public boolean servesEvents() {
            return false;
        }

        @Override
        public double regularity() {
            return Double.NaN;
        }

        @Override
        public double risk() {
            return Double.NaN;
        }

        @Override
        public double riskAfterLookup(double slides) {
            return Double.NaN;
        }

        @Override
        public double presence(double slides) {
            return Double.NaN;
        }
    }

    /**
     * Section 3 of the paper. At time 8 a, c and d have expired and b has not. a is about to leave the window, while c
     * and d stay for two more. Looked up now, a would expire again at 12, c at 11 and d at 9.
     */
    @Test
    void inThePapersExampleABudgetOfOneGoesToC() {
        List<String> order = ranked(
                new Key("a", 4.5, 4, 4), new Key("b", 5.5, 7, 5), new Key("c", 6.5, 5, 3), new Key("d", 6.5, 7, 1));

        assertThat(order).startsWith("c").endsWith("b");
    }

    @Test
    void spareBudgetGoesToTheEntryNearestExpiry() {
        assertThat(ranked(new Key("later", 7, 2, 20), new Key("sooner", 5, 7, 2)))
                .containsExactly("sooner", "later");
    }

    private static List<String> ranked(Key... keys) {
        LookupPolicy wbm = LookupPolicy.named("wbm");
        return Stream.of(keys)
                .sorted(Comparator.comparingDouble(wbm::priority).reversed())
                .map(Key::key)
                .toList();
    }
}
