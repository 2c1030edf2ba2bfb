package io.polyband.job.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.polyband.band.Policy;
import io.polyband.band.Proposal;
import io.polyband.coordinator.Step;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.shard.Recompute;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SupervisorTest implements Supervisor.Host {
    /** Values that make the policy misbehave. Any other is answered with a band of that width. */
    private static final double HANG = -1;

    private static final double THROW = -2;

    private final List<Proposal> proposals = new ArrayList<>();
    private final Queue<Runnable> mailbox = new ConcurrentLinkedQueue<>();
    private final Semaphore hanging = new Semaphore(0);
    private final AtomicLong wall = new AtomicLong(1);
    private final Supervisor supervisor = new Supervisor(0, this);
    private int failures;
    private long ts;

    @BeforeEach
    void answerOnce() {
        step(2, QueryChange.put(Query.of("old", "x", Bound.absolute(9))));
        awaitUntil(() -> proposals.size() == 1);
    }

    @AfterEach
    void close() {
        supervisor.stop();
        hanging.release();
    }

    @Test
    void aSolverThatHangsHoldsUpNoStepAndIsReplaced() {
        step(HANG);
        await().until(hanging::hasQueuedThreads);
        IntStream.range(0, 10_000).forEach(step -> step(3));

        wall.addAndGet(Supervisor.TIME_LIMIT_MS + 1);
        awaitUntil(() -> failures == 1);
        wall.addAndGet(Supervisor.FIRST_PAUSE_MS);
        awaitUntil(() -> proposals.size() == 2);

        assertThat(proposals).extracting(Proposal::band).containsExactly(Band.fixed(2), Band.fixed(3));
    }

    @Test
    void aSolverThatThrowsLeavesItsBandsAndOnlyTheItemsOfQueriesThatItHasNotAnsweredGetNone() {
        step(THROW, QueryChange.put(Query.of("cause", "y", Bound.absolute(1))));
        awaitUntil(() -> failures == 1);
        step(4, QueryChange.put(Query.of("meanwhile", "z", Bound.absolute(1))));

        assertThat(proposals)
                .extracting(Proposal::item, Proposal::band)
                .containsExactly(tuple("x", Band.fixed(2)), tuple("y", Band.EXACT), tuple("z", Band.EXACT));
    }

    @Test
    void whileThereIsNoSolverAnItemThatTheShardLeavesIsReleasedToTheOthers() {
        step(THROW);
        awaitUntil(() -> failures == 1);

        supervisor.accept(new Recompute(
                0,
                List.of(new Step(99, List.of(Statement.withdrawal("x", 99)), List.of(QueryChange.remove("old")))),
                List.of()));

        assertThat(proposals).last().isEqualTo(new Proposal("x", 0, null, 99));
    }

    @Override
    public Policy newPolicy() {
        return new Scripted();
    }

    @Override
    public long now() {
        return wall.get();
    }

    @Override
    public void later(Runnable action) {
        mailbox.add(action);
    }

    @Override
    public void propose(Proposal proposal) {
        proposals.add(proposal);
    }

    @Override
    public void solved(int shard, SolverThread.Reply reply) {}

    @Override
    public void failed() {
        failures++;
    }

    private void step(double value, QueryChange... changes) {
        Statement statement = new Statement("x", ++ts, Statement.Kind.REFRESH, value, 0, false, 1);
        supervisor.accept(new Recompute(0, List.of(new Step(ts, List.of(statement), List.of(changes))), List.of()));
    }

    private void awaitUntil(BooleanSupplier condition) {
        await().atMost(Duration.ofSeconds(30)).pollInSameThread().until(() -> {
            Stream.generate(mailbox::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
            supervisor.supervise();
            return condition.getAsBoolean();
        });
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
