package io.polyband.solver;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.band.Policy;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class FailSafeTest {
    private final Map<String, Band> bands = new HashMap<>();
    private int started;

    /** Gives each item its value as its band once it has a query, and so throws on a negative value. */
    private static final class Fragile implements Policy {
        private final Map<String, Double> values = new HashMap<>();
        private boolean hasQuery;

        @Override
        public void put(Query query) {
            hasQuery = true;
        }

        @Override
        public void remove(String id) {
            hasQuery = false;
        }

        @Override
        public void observe(Statement statement) {
            values.put(statement.item(), statement.value());
        }

        @Override
        public void plan(long now, BiConsumer<String, Band> bands) {
            values.forEach((item, value) -> bands.accept(item, Band.fixed(hasQuery ? value : 0)));
        }

        @Override
        public long recomputations() {
            return 1;
        }
    }

    @Test
    void aPolicyThatThrowsGivesBandZeroAndAWarningAndIsTriedAgainEverLessOften() {
        Policy policy = new FailSafe(() -> {
            started++;
            return new Fragile();
        });
        List<String> warnings = new ArrayList<>();
        Logger log = Logger.getLogger(FailSafe.class.getName());
        log.setFilter(record -> !warnings.add(record.getLevel() + " " + record.getMessage()));
        policy.put(Query.of("q", "x + y", Bound.absolute(9)));
        hear(policy, "x", 2, 1);
        hear(policy, "y", 3, 1);

        hear(policy, "y", -3, 1);
        assertThat(bands).isEqualTo(Map.of("x", Band.EXACT, "y", Band.EXACT));
        assertThat(warnings).singleElement().asString().contains("WARNING", "band 0", "not a band");

        hear(policy, "y", -3, 10_000);
        assertThat(started).isEqualTo(4);

        hear(policy, "y", 4, 8_000);
        assertThat(bands).isEqualTo(Map.of("x", Band.fixed(2), "y", Band.fixed(4)));
        assertThat(policy.recomputations()).isEqualTo(started);
        log.setFilter(null);
    }

    private void hear(Policy policy, String item, double value, int times) {
        for (int time = 0; time < times; time++) {
            policy.observe(new Statement(item, 0, Statement.Kind.REFRESH, value, 0, false, 1));
            policy.plan(0, bands::put);
        }
    }
}
