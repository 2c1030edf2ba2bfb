package io.polyband.shard;

import io.polyband.alert.Judgement;
import io.polyband.alert.VerdictLog;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Step;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import io.polyband.item.Hint;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.summary.ClaimLog;
import io.polyband.summary.Claimed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one shard's statements and changes of queries in event-time order, and hands each closed time to its
 * {@link Coordinator} as one step.
 *
 * <p>It saves nothing. A checkpoint falls between two epochs, when all up to the clock has been published, and the next
 * run begins by stating every item and query again just after that time. Not thread-safe.
 */
public final class Shard {
    /** If only items tick that no query here reads, the queries start after this much event time, as {@code unknown}. */
    private static final long LONGEST_OPENING_MS = 5_000;

    private final int number;
    private final Coordinator coordinator;
    private final Consumer<Recompute> solver;
    private final HintedResults hinted = new HintedResults();
    private final EpochQueue<Plan> plans = new EpochQueue<>();
    private final EpochQueue<Statements> heard = new EpochQueue<>();
    private final NavigableMap<Long, Step> pending = new TreeMap<>();

    /** The changes that came before any tick. They have no time of their own, and start with the first step. */
    private final Map<String, QueryChange> timeless = new LinkedHashMap<>();

    /** The same for families, for the rows that hold from the start, and for doubts about items. */
    private Step early = Step.at(TickClock.NONE);

    private long firstClock = TickClock.NONE;
    private long time = TickClock.NONE;
    private long run;
    private boolean resting;

    /** The time at which a restored run publishes every query again. */
    private @Nullable Long restoredAt;

    /** Takes a shard's results, and what later stages need of them. */
    public record Outputs(Consumer<Result> results, Consumer<Claimed> claims, Consumer<Judgement> verdicts) {}

    public Shard(int number, Outputs out, Consumer<Recompute> solver) {
        this.number = number;
        this.solver = solver;
        coordinator = new Coordinator(new Publication(out));
    }

    public void accept(Plan plan) {
        restoredAt = restoredAt == null ? plan.epoch().from() : restoredAt;
        plans.add(plan.epoch().number(), plan);
    }

    public void accept(long epoch, Statements statements) {
        heard.add(epoch, statements);
    }

    /** Publishes the results of the epochs up to this one, of which all has been heard. */
    public void complete(long epoch) {
        List<Step> steps = new ArrayList<>();
        List<String> shared = new ArrayList<>();
        for (Plan plan : plans.takeUpTo(epoch)) {
            plan.recalled().forEach(this::add);
            for (Statements said : heard.takeUpTo(plan.epoch().number())) {
                said.statements().forEach(this::add);
                said.rows().forEach(this::add);
                shared.addAll(said.shared());
            }
            add(plan);
            release(plan.epoch(), steps);
        }
        // The solver goes first, since its answer is the more use the sooner it comes.
        if (!steps.isEmpty() || !shared.isEmpty()) {
            solver.accept(
                    new Recompute(number, steps.stream().map(Step::withoutRows).toList(), shared));
        }
        steps.forEach(coordinator::take);
        List<QueryChange> advice = steps.isEmpty() ? List.of() : coordinator.takeAdvice();
        if (!advice.isEmpty()) {
            solver.accept(new Recompute(
                    number, List.of(new Step(steps.get(steps.size() - 1).ts(), List.of(), advice)), List.of()));
        }
    }

    /** The time up to which all results have been handed over, or {@link TickClock#NONE}. */
    public long time() {
        return time;
    }

    /** Whether the clock rests at that time. */
    public boolean isResting() {
        return resting;
    }

    /** Takes word of why items have no tick, and publishes again the results that wait for them. */
    public void hint(List<Hint> hints) {
        coordinator.repeat(time + 1, hinted.take(hints));
    }

    /** See {@link Coordinator#sweep}. */
    public void sweep() {
        coordinator.sweep(time + 1);
    }

    /** How many queries' last result has this status. */
    public int count(Result.Status status) {
        return coordinator.count(status);
    }

    private void add(Statement statement) {
        stepAt(statement.ts()).statements().add(statement);
    }

    private void add(RowChange row) {
        stepAt(row.ts()).rows().add(row);
    }

    private void add(Plan plan) {
        long from = plan.epoch().from();
        if (!plan.families().isEmpty()) {
            stepAt(from).families().addAll(plan.families());
        }
        plan.rows().forEach(this::add);
        for (QueryChange change : plan.changes()) {
            if (from == TickClock.NONE + 1) {
                timeless.put(change.id(), change);
            } else {
                stepAt(from).changes().add(change);
            }
        }
    }

    private void release(Epoch epoch, List<Step> steps) {
        run = epoch.run();
        time = epoch.time();
        resting = epoch.resting();
        if (!(timeless.isEmpty() && early.isEmpty()) && time != TickClock.NONE) {
            giveTime(epoch, steps);
        }
        while (!pending.isEmpty() && pending.firstKey() <= epoch.horizon()) {
            steps.add(pending.pollFirstEntry().getValue());
        }
    }

    /** Queries wait for the first statement, so that they do not begin as unknown. Removals wait for nothing. */
    private void giveTime(Epoch epoch, List<Step> steps) {
        boolean firstTime = firstClock == TickClock.NONE;
        firstClock = firstTime ? time : firstClock;
        // A table's history may go back long before the first tick.
        while (!pending.isEmpty() && pending.firstEntry().getValue().hasOnlyRows()) {
            early.rows().addAll(pending.pollFirstEntry().getValue().rows());
        }
        if (pending.isEmpty() && (epoch.resting() || time - firstClock >= LONGEST_OPENING_MS)) {
            stepAt(time + 1);
        }
        if (!pending.isEmpty() && pending.firstKey() <= epoch.horizon()) {
            Step first = pending.firstEntry().getValue();
            first.changes().addAll(0, timeless.values());
            first.statements().addAll(0, early.statements());
            first.families().addAll(0, early.families());
            first.rows().addAll(0, early.rows());
            early = Step.at(TickClock.NONE);
            timeless.clear();
        } else if (firstTime) {
            List<QueryChange> removals = timeless.values().stream()
                    .filter(change -> change.query() == null)
                    .toList();
            removals.forEach(removal -> timeless.remove(removal.id()));
            steps.add(new Step(time, List.of(), removals));
        }
    }

    private Step stepAt(long ts) {
        return ts == TickClock.NONE + 1 ? early : pending.computeIfAbsent(ts, Step::at);
    }

    private final class Publication implements Coordinator.Output {
        private final ClaimLog claims;
        private final VerdictLog verdicts;

        Publication(Outputs out) {
            claims = new ClaimLog(result -> out.results().accept(result.inRun(run)), out.claims());
            verdicts = new VerdictLog(out.verdicts());
        }

        @Override
        public void accept(Result result) {
            claims.accept(result);
            verdicts.accept(result, List.of(), isOpening(result));
        }

        @Override
        public void accept(Result result, Query answered) {
            Result explained = hinted.explain(result);
            claims.accept(explained, answered);
            verdicts.accept(explained, answered.alerts(), isOpening(result));
        }

        private boolean isOpening(Result result) {
            return restoredAt != null && restoredAt == result.ts();
        }
    }
}
