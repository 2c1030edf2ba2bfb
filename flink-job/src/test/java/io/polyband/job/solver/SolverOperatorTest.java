package io.polyband.job.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.delivery.Standing;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.Report;
import io.polyband.job.wire.WireTypes;
import io.polyband.query.Query;
import io.polyband.record.BandRecord;
import io.polyband.solver.Policy;
import io.polyband.timeline.Step;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SolverOperatorTest {
    /** Values of x that make the policy misbehave. Any other is answered with a band of that width. */
    private static final double HANG = -1;

    private static final double THROW = -2;

    private final List<BandRecord> sent = new CopyOnWriteArrayList<>();
    private final Semaphore hanging = new Semaphore(0);
    private OneInputStreamOperatorTestHarness<Release, Report> harness;
    private long ts;

    @BeforeEach
    void open() throws Exception {
        harness = new OneInputStreamOperatorTestHarness<>(new SolverOperator(List.of(), Scripted::new, Recording::new));
        harness.setup(WireTypes.REPORT.createSerializer(new SerializerConfigImpl()));
        harness.open();
        harness.setProcessingTime(1);
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
        hanging.release();
    }

    @Test
    void aSolverThatHangsHoldsUpNeitherStepsNorCheckpointsAndIsReplaced() throws Exception {
        state(2, 0);
        awaitBands(2.0);
        state(HANG, 2);
        await().until(hanging::hasQueuedThreads);

        for (int step = 0; step < 10_000; step++) {
            state(3, 2);
        }
        assertThat(harness.snapshot(1, 1).hasState()).isFalse();

        pass(SolverOperator.TIME_LIMIT_MS + 1);
        awaitBands(2.0, 0.0);
        pass(SolverOperator.FIRST_PAUSE_MS);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> sent.get(sent.size() - 1).band().width() == 3);
        assertThat(sent).extracting(BandRecord::order).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aSolverThatThrowsLeavesItsItemsAtBandZero() throws Exception {
        state(2, 0);
        awaitBands(2.0);
        state(THROW, 2);

        await().atMost(Duration.ofSeconds(30)).pollInSameThread().until(() -> {
            pass(0);
            return sent.size() == 2;
        });
        awaitBands(2.0, 0.0);
    }

    @Test
    void aTighterBandThatItsSourceNeverStatesIsSentAgain() throws Exception {
        state(2, 50);
        awaitBands(2.0);

        pass(2_000);

        awaitBands(2.0, 2.0);
    }

    private void state(double value, double band) throws Exception {
        Statement statement = new Statement("x", ++ts, Statement.Kind.REFRESH, value, band, false, 1);
        harness.processElement(new Release.Steps(1, List.of(new Step(ts, List.of(statement), List.of()))), 0);
    }

    private void pass(long millis) throws Exception {
        harness.setProcessingTime(harness.getProcessingTime() + millis);
        harness.processElement(new Release.Pulse(Standing.NONE), 0);
    }

    private void awaitBands(Double... widths) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(sent)
                        .extracting(record -> record.band().width())
                        .containsExactly(widths));
    }

    private final class Recording implements BandChannel {
        @Override
        public void send(BandRecord band) {
            sent.add(band);
        }

        @Override
        public void close() {}
    }

    private final class Scripted implements Policy {
        private double value;

        @Override
        public void observe(Statement statement) {
            value = statement.value();
        }

        @Override
        public void plan(long now, BiConsumer<String, Band> bands) {
            if (value == HANG) {
                hanging.acquireUninterruptibly();
            } else if (value == THROW) {
                throw new IllegalStateException("as the test asked");
            } else {
                bands.accept("x", Band.fixed(value));
            }
        }

        @Override
        public void put(Query query) {}

        @Override
        public void remove(String id) {}

        @Override
        public long recomputations() {
            return 0;
        }
    }
}
