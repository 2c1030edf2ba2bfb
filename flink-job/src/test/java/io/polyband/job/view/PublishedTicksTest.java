package io.polyband.job.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.filter.Tick;
import io.polyband.view.field.Value;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PublishedTicksTest {

    @Test
    void anItemTooLongForATickIsLeftOutAndReportedOnce() {
        PublishedTicks published = new PublishedTicks(Map.of("{key}.held", "shares", "{key}".repeat(200), "shares"));
        String key = "k".repeat(995);

        assertThat(published.of(key, Map.of("shares", Value.of(3)), 5)).containsExactly(new Tick(key + ".held", 5, 3));
        assertThat(published.takeProblem()).contains("at most 1000 characters").hasSizeLessThan(300);
        assertThat(published.takeProblem()).isNull();
    }
}
