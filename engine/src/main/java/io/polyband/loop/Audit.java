package io.polyband.loop;

import io.polyband.coordinator.Result;
import io.polyband.expression.Formula;
import io.polyband.filter.Tick;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import io.polyband.query.Readers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks results against the true values, which it computes from every tick without bands or intervals. Give it the
 * ticks and results up to a time, then call {@link #check}. Only the queries that they touch are evaluated.
 */
public final class Audit {
    /** The relative error allowed to the audit's own arithmetic. */
    private static final double ROUNDING = 1e-9;

    /**
     * What an audit found.
     *
     * @param violations how often a query was found with a false result
     * @param okShare the share of (query, tick time) pairs with a defined true value whose standing result is ok
     */
    public record Report(
            long violations, double okShare, @Nullable String firstViolation) {}

    /**
     * How far a published value was from the true one.
     *
     * @param inBounds the same distance in units of the query's bound, by which misses are ranked
     */
    public record Miss(@Nullable String query, double error, double inBounds) {}

    private static final class Checked {
        final Query query;
        final Formula formula;
        final double[] values;

        @Nullable
        Result standing;

        boolean touched;
        boolean defined;
        boolean ok;

        Checked(Query query) {
            this.query = query;
            formula = query.compile();
            values = new double[formula.items().size()];
            Arrays.fill(values, Double.NaN);
        }
    }

    private final Map<String, Checked> queries = new HashMap<>();
    private final Map<String, Readers<Checked>> readers = new HashMap<>();
    private final List<Checked> touched = new ArrayList<>();
    private boolean sawTick;
    private int definedNow;
    private int okNow;
    private long definedPairs;
    private long okPairs;
    private long violations;
    private long unusedTicks;
    private Miss worst = new Miss(null, 0, 0);
    private @Nullable String firstViolation;

    public Audit(List<Query> audited) {
        for (Query query : audited) {
            Checked checked = new Checked(query);
            queries.put(query.id(), checked);
            for (int slot = 0; slot < checked.values.length; slot++) {
                readers.computeIfAbsent(checked.formula.items().get(slot), item -> new Readers<>())
                        .add(checked, slot);
            }
        }
    }

    /** Audits a finished run: ticks in time order, and results as they were written, some voiding others. */
    public static Report of(List<Query> queries, Iterator<Tick> ticks, List<Result> written) {
        Audit audit = new Audit(queries);
        List<Result> results = standing(written);
        int next = 0;
        Tick tick = ticks.hasNext() ? ticks.next() : null;
        while (tick != null || next < results.size()) {
            long ts = Math.min(
                    tick == null ? Long.MAX_VALUE : tick.ts(),
                    next < results.size() ? results.get(next).ts() : Long.MAX_VALUE);
            for (; tick != null && tick.ts() == ts; tick = ticks.hasNext() ? ticks.next() : null) {
                audit.accept(tick);
            }
            for (; next < results.size() && results.get(next).ts() == ts; next++) {
                audit.accept(results.get(next));
            }
            audit.check(ts);
        }
        return audit.report();
    }

    /** The results that no later one voids and no earlier one has outrun, in time order. */
    public static List<Result> standing(List<Result> written) {
        Map<String, Deque<Result>> byQuery = new HashMap<>();
        for (Result result : written) {
            Deque<Result> kept = byQuery.computeIfAbsent(result.query(), query -> new ArrayDeque<>());
            if (kept.isEmpty() || !result.isOutrunBy(kept.getLast())) {
                while (!kept.isEmpty() && kept.getLast().ts() >= result.ts()) {
                    kept.removeLast();
                }
                kept.add(result);
            }
        }
        List<Result> standing = new ArrayList<>();
        byQuery.values().forEach(standing::addAll);
        standing.sort(Comparator.comparingLong(Result::ts));
        return standing;
    }

    public void accept(Tick tick) {
        sawTick = true;
        Readers<Checked> reading = readers.get(tick.item());
        unusedTicks += reading == null ? 1 : 0;
        for (int index = 0; reading != null && index < reading.size(); index++) {
            reading.query(index).values[reading.slot(index)] =
                    Double.isFinite(tick.value()) ? tick.value() : Double.NaN;
            touch(reading.query(index));
        }
    }

    public void accept(Result result) {
        Checked checked = queries.get(result.query());
        if (checked != null) {
            checked.standing = result;
            touch(checked);
        }
    }

    /** Checks the state at {@code ts}. */
    public void check(long ts) {
        for (Checked checked : touched) {
            double truth = checked.formula.valueAt(checked.values);
            Result result = checked.standing;
            String fault = result == null ? null : fault(checked.query, result, truth);
            if (fault != null && violations++ == 0) {
                firstViolation = "at " + ts + " the true value is " + truth + ", and " + fault + ": " + result;
            }
            if (result != null) {
                measure(checked.query, result.value(), truth);
            }
            boolean defined = !Double.isNaN(truth);
            boolean ok = defined && result != null && result.status() == Result.Status.OK;
            definedNow += Boolean.compare(defined, checked.defined);
            okNow += Boolean.compare(ok, checked.ok);
            checked.defined = defined;
            checked.ok = ok;
            checked.touched = false;
        }
        touched.clear();
        if (sawTick) {
            definedPairs += definedNow;
            okPairs += okNow;
            sawTick = false;
        }
    }

    public Report report() {
        return new Report(violations, (double) okPairs / Math.max(1, definedPairs), firstViolation);
    }

    /** How many ticks were of items that no query reads. */
    public long unusedTicks() {
        return unusedTicks;
    }

    public Miss worst() {
        return worst;
    }

    private void measure(Query query, double published, double truth) {
        double error = Math.abs(truth - published);
        double inBounds = error / query.bound().at(published);
        if (inBounds > worst.inBounds()) {
            worst = new Miss(query.id(), error, inBounds);
        }
    }

    private static @Nullable String fault(Query query, Result result, double truth) {
        if (!result.hasValue()) {
            return null;
        }
        double bound = query.bound().at(result.value());
        double rounding = ROUNDING * (Math.abs(result.value()) + bound);
        if (!(Math.abs(truth - result.value()) <= result.error() + rounding)) {
            return "it lies outside the error";
        }
        if (result.status() == Result.Status.OK && result.error() > bound) {
            return "the result is ok with an error above the bound";
        }
        for (Alert alert : query.alerts()) {
            Alert.Verdict said = result.alerts().get(alert.name());
            Alert.Verdict actual = alert.judge(truth - rounding, truth + rounding);
            if (said != actual && said != Alert.Verdict.UNCERTAIN && actual != Alert.Verdict.UNCERTAIN) {
                return "the alert '" + alert.name() + "' is wrong";
            }
        }
        return null;
    }

    private void touch(Checked checked) {
        if (!checked.touched) {
            checked.touched = true;
            touched.add(checked);
        }
    }
}
