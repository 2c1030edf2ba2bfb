package io.polyband.job.solver;

import io.polyband.clock.TickClock;
import io.polyband.config.Config;
import io.polyband.config.KafkaSettings;
import io.polyband.filter.Statement;
import io.polyband.job.wire.Release;
import io.polyband.job.wire.Report;
import io.polyband.policies.Policies;
import io.polyband.query.Query;
import io.polyband.solver.BandSettings;
import io.polyband.solver.ExactPolicy;
import io.polyband.solver.Policy;
import io.polyband.timeline.QueryChange;
import io.polyband.timeline.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * Hands the timeline's steps to a {@link SolverThread}, at a parallelism of 1, and reports what it has done. A solver
 * that fails or overruns its time limit is replaced by {@code exact} for a while, then tried again. Neither results nor
 * checkpoints ever wait for it, and it has no state to store.
 */
public final class SolverOperator extends AbstractStreamOperator<Report>
        implements OneInputStreamOperator<Release, Report> {
    private static final long serialVersionUID = 1L;

    /** The longest that one request may take, in milliseconds. */
    static final long TIME_LIMIT_MS = 60_000;

    /** How long {@code exact} stands in after the first failure. It doubles with each further one. */
    static final long FIRST_PAUSE_MS = 5_000;

    private static final long LONGEST_PAUSE_MS = 600_000;

    /** A thread that hangs cannot be killed. With this many left behind, the policy is not tried again. */
    private static final int MAX_HUNG_THREADS = 2;

    private static final long NOT_PAUSED = Long.MAX_VALUE;

    private final List<Query> fileQueries;
    private final SerializableSupplier<Policy> policies;
    private final SerializableSupplier<BandChannel> channels;

    private transient Map<String, Query> queries;
    private transient Map<String, Statement> latest;
    private transient List<Thread> abandoned;
    private transient BandChannel channel;
    private transient BandLedger ledger;
    private transient volatile SolverThread solver;
    private transient Counter failures;
    private transient long pausedUntil;
    private transient long earlierRecomputations;
    private transient long time;

    SolverOperator(
            List<Query> fileQueries,
            SerializableSupplier<Policy> policies,
            SerializableSupplier<BandChannel> channels) {
        this.fileQueries = fileQueries;
        this.policies = policies;
        this.channels = channels;
    }

    public static SolverOperator of(Config config) {
        BandSettings bands = config.bands();
        KafkaSettings kafka = config.kafka();
        String job = config.name();
        return new SolverOperator(
                config.queries(), () -> Policies.create(bands), () -> new KafkaBandChannel(kafka, job));
    }

    @Override
    public void open() {
        queries = new LinkedHashMap<>();
        fileQueries.forEach(query -> queries.put(query.id(), query));
        latest = new LinkedHashMap<>();
        abandoned = new ArrayList<>();
        time = TickClock.NONE;
        pausedUntil = NOT_PAUSED;
        // Made here, so that a solver whose jars the task managers lack fails the job with its message.
        Policy first = policies.get();
        channel = channels.get();
        ledger = new BandLedger(channel, this::now);
        solver = start(() -> first);

        MetricGroup metrics = getMetricGroup().addGroup("polyband");
        failures = metrics.counter("solverFailures");
        metrics.gauge("bandUpdates", ledger::sent);
        metrics.gauge("solveTimeMs", () -> solver.solveMillis());
    }

    /** The timeline's pulse comes ten times a second, so this needs no timer. */
    @Override
    public void processElement(StreamRecord<Release> element) {
        if (element.getValue() instanceof Release.Steps released) {
            ledger.enter(released.run());
            for (Step step : released.steps()) {
                remember(step);
                solver.inbox.add(step);
                time = step.ts();
            }
        } else if (element.getValue() instanceof Release.Pulse pulse) {
            supervise();
            long recomputations = earlierRecomputations + solver.recomputations();
            output.collect(new StreamRecord<>(new Report.Solved(pulse.standing(), ledger.sent(), recomputations)));
        }
    }

    @Override
    public void close() throws Exception {
        if (solver != null) {
            solver.abandon();
            channel.close();
        }
        super.close();
    }

    private void remember(Step step) {
        for (Statement statement : step.statements()) {
            latest.compute(
                    statement.item(), (item, old) -> statement.kind() == Statement.Kind.WITHDRAWN ? null : statement);
        }
        for (QueryChange change : step.changes()) {
            queries.compute(change.id(), (id, old) -> change.query());
        }
    }

    private void supervise() {
        abandoned.removeIf(thread -> !thread.isAlive());
        if (solver.isBroken(TIME_LIMIT_MS)) {
            long pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS << Math.min(failures.getCount(), Byte.SIZE));
            LOG.error("The solver has failed or is over its time limit; sources send every change for {} ms", pause);
            failures.inc();
            pausedUntil = now() + pause;
            replace(ExactPolicy::new);
        } else if (now() >= pausedUntil && abandoned.size() < MAX_HUNG_THREADS) {
            pausedUntil = NOT_PAUSED;
            replace(policies);
        }
    }

    private void replace(Supplier<Policy> next) {
        solver.abandon();
        abandoned.add(solver);
        earlierRecomputations += solver.recomputations();
        solver = start(next);
    }

    private SolverThread start(Supplier<Policy> policy) {
        SolverThread thread =
                new SolverThread(new Inbox(queries.values(), latest.values(), time), policy, ledger, this::now);
        thread.start();
        return thread;
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
