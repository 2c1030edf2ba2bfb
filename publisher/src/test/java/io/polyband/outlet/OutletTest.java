package io.polyband.outlet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.device.Advice;
import io.polyband.filter.Tick;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OutletTest {
    private final List<Tick> said = new CopyOnWriteArrayList<>();
    private volatile boolean full;

    private final Link link = new Link() {
        @Override
        public void start(Consumer<Advice> out) {}

        @Override
        public void send(Tick statement, String revision) {
            said.add(statement);
        }

        @Override
        public boolean isFull() {
            return full;
        }

        @Override
        public Optional<RuntimeException> loss() {
            return Optional.empty();
        }

        @Override
        public void close() {}
    };

    @Test
    void aDeviceThatMustDropStatementsSignsOffFirstAndStatesItsLatestValueWhenThereIsRoom() {
        try (Outlet outlet = Outlet.start(new Outlet.Settings(Duration.ofHours(1), false, true, true), link)) {
            outlet.publish(Map.of("x", 1.0));
            full = true;
            await().until(() -> said.size() == 2);
            outlet.publish(Map.of("x", 2.0));
            outlet.publish(Map.of("x", 3.0));
            full = false;
            await().until(() -> said.size() == 3);
        }

        assertThat(said)
                .extracting(tick -> tick.value() + (tick.validForMs() == 1 ? " and no more" : ""))
                .containsExactly("1.0", "1.0 and no more", "3.0", "3.0 and no more");
    }
}
