package io.polyband.job.solver;

import io.polyband.band.Policy;
import io.polyband.band.Proposal;
import io.polyband.band.Quote;
import io.polyband.band.TightenFirst;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Step;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import io.polyband.shard.Recompute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches over one shard's solver. When it fails or overruns its time limit, the bands stay as they are, since they are
 * safe for the queries that they were chosen for. Only the items of other queries get band 0. After a pause, a fresh
 * policy takes over. For the task's thread.
 */
final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);

    /** The longest that one request may take, in milliseconds. */
    static final long TIME_LIMIT_MS = 60_000;

    /** The pause after the first failure. It doubles with each further one. */
    static final long FIRST_PAUSE_MS = 5_000;

    private static final long LONGEST_PAUSE_MS = 600_000;

    /** A thread that hangs cannot be killed. With this many left behind, the policy is not tried again. */
    private static final int MAX_HUNG_THREADS = 2;

    /** What a supervisor needs of its operator. */
    interface Host {
        Policy newPolicy();

        long now();

        /** Runs this on the task's thread. It may be called from any. */
        void later(Runnable action);

        void propose(Proposal proposal);

        void solved(int shard, SolverThread.Reply reply);

        void failed();
    }

    private final int shard;
    private final Host host;
    private final TightenFirst order;
    private final Map<String, QueryChange> queries = new LinkedHashMap<>();
    private final Map<String, Statement> latest = new LinkedHashMap<>();
    private final Set<String> shared = new HashSet<>();

    /** The queries that no proposal has allowed for yet. */
    private final Map<String, QueryChange> unanswered = new HashMap<>();

    /** The items that the shard has stopped reading, and for which its proposal may still stand. */
    private final Set<String> unwithdrawn = new HashSet<>();

    private final List<Thread> abandoned = new ArrayList<>();
    private @Nullable SolverThread solver;
    private int failures;
    private long pausedUntil;
    private long time = TickClock.NONE;

    Supervisor(int shard, Host host) {
        this.shard = shard;
        this.host = host;
        order = new TightenFirst(host::propose);
        start();
    }

    void accept(Recompute event) {
        List<Step> steps = event.steps().stream()
                .map(step -> new Step(
                        step.ts(),
                        step.statements().stream().map(Statement::interned).toList(),
                        step.changes()))
                .toList();
        steps.forEach(this::remember);
        shared.addAll(event.shared());
        order.release(host.now());
        if (solver != null) {
            solver.inbox.add(steps, event.shared());
        } else {
            standIn();
        }
    }

    void invite() {
        if (solver != null) {
            solver.inbox.invite();
        }
    }

    void hearQuotes(Map<String, Quote> elsewhere) {
        if (solver != null) {
            solver.inbox.add(elsewhere);
        }
    }

    /** Call a few times a second. */
    void supervise() {
        order.release(host.now());
        abandoned.removeIf(thread -> !thread.isAlive());
        if (solver != null && solver.isBroken(TIME_LIMIT_MS)) {
            long pause = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS << Math.min(failures++, Byte.SIZE));
            LOG.error("The solver has failed or is over its time limit; the bands stay as they are for {} ms", pause);
            host.failed();
            pausedUntil = host.now() + pause;
            abandoned.add(solver);
            stop();
            standIn();
        } else if (solver == null && host.now() >= pausedUntil && abandoned.size() < MAX_HUNG_THREADS) {
            start();
        }
    }

    void stop() {
        if (solver != null) {
            solver.abandon();
            solver = null;
        }
    }

    private void start() {
        Inbox inbox = new Inbox(queries.values(), latest.values(), shared, time);
        solver = new SolverThread(shard, inbox, host.newPolicy(), reply -> host.later(() -> hear(reply)), host::now);
        solver.start();
    }

    private void remember(Step step) {
        time = step.ts();
        for (Statement statement : step.statements()) {
            order.hear(statement);
            if (statement.kind() == Statement.Kind.WITHDRAWN) {
                latest.remove(statement.item());
                shared.remove(statement.item());
                unwithdrawn.add(statement.item());
            } else {
                latest.put(statement.item(), statement);
            }
        }
        for (QueryChange change : step.changes()) {
            queries.compute(change.id(), (id, old) -> change.query() == null ? null : change);
            unanswered.put(change.id(), change);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An abandoned thread may yet answer.
    private void hear(SolverThread.Reply reply) {
        if (reply.from() == solver) {
            reply.changes().forEach(change -> unanswered.remove(change.id(), change));
            for (Proposal proposal : reply.proposals()) {
                if (proposal.band() == null) {
                    unwithdrawn.remove(proposal.item());
                }
                propose(proposal);
            }
            order.release(host.now());
            host.solved(shard, reply);
        }
    }

    private void propose(Proposal proposal) {
        order.accept(proposal, latest.get(proposal.item()), host.now());
    }

    /** Does what cannot wait for the next policy. */
    private void standIn() {
        unwithdrawn.stream()
                .filter(item -> !latest.containsKey(item))
                .forEach(item -> propose(new Proposal(item, shard, null, time)));
        unwithdrawn.clear();
        unanswered.values().stream()
                .flatMap(change -> Stream.ofNullable(change.query()))
                .flatMap(query -> query.compile().items().stream())
                .distinct()
                .forEach(item -> propose(new Proposal(item, shard, Band.EXACT, time)));
        unanswered.clear();
    }
}
