package io.polyband.benchmark.speed;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FlatQueriesTest {
    private final FlatQueries queries = new FlatQueries(
            List.of(
                    Query.of("ratio", "a/b", Bound.absolute(1)),
                    Query.of("short", "2*a*b - 3*b*c", Bound.absolute(5)),
                    Query.of("long", "1*b*a + 2*c*c + 4*a*c", new Bound(50, 0))),
            Map.of("a", 0, "b", 1, "c", 2));

    @Test
    void aQueryIsFirstPublishedWhenAllItsItemsHaveTicked() {
        assertThat(moved(4, 2, Double.NaN)).isEqualTo(Map.of("ratio", 2.0));
        assertThat(moved(4, 2, 1)).isEqualTo(Map.of("short", 10.0, "long", 26.0));
    }

    @Test
    void smallMovesAddUpUntilTheyPassTheBound() {
        assertThat(moved(4, 2, 1)).hasSize(3);
        assertThat(moved(5, 2, 1)).isEmpty();
        assertThat(moved(6, 2, 1)).isEqualTo(Map.of("short", 18.0));
        assertThat(moved(7, 2, 1)).isEqualTo(Map.of("ratio", 3.5, "long", 44.0));
    }

    private Map<String, Double> moved(double... latest) {
        Map<String, Double> moved = new HashMap<>();
        queries.evaluate(latest, (query, value) -> moved.put(query.id(), value));
        return moved;
    }
}
