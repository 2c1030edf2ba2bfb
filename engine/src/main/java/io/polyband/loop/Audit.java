package io.polyband.loop;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Reading;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks results against the true values, which it computes from every tick without bands. Give it the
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
        /** For an instance, the readings of the families that have its id, of which the first answers. */
        final Map<Integer, Reading> readings = new LinkedHashMap<>(0);

        final @Nullable Formula formula;
        final double[] values;

        @Nullable
        Query query;

        @Nullable
        Result standing;

        double truth = Double.NaN;
        boolean touched;
        boolean defined;
        boolean ok;

        Checked(@Nullable Query query) {
            this.query = query;
            formula = query == null ? null : query.compile();
            values = new double[formula == null ? 0 : formula.items().size()];
            Arrays.fill(values, Double.NaN);
        }

        void evaluate() {
            Reading reading =
                    readings.isEmpty() ? null : readings.values().iterator().next();
            query = formula == null && reading != null ? reading.query() : query;
            truth = formula != null ? formula.valueAt(values) : reading == null ? Double.NaN : reading.value();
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
    private final @Nullable ExactInstances instances;
    private Miss worst = new Miss(null, 0, 0);
    private @Nullable String firstViolation;

    public Audit(Workload audited) {
        for (Query query : audited.plainQueries()) {
            Checked checked = new Checked(query);
            queries.put(query.id(), checked);
            List<String> items = requireNonNull(checked.formula).items();
            for (int slot = 0; slot < items.size(); slot++) {
                readers.computeIfAbsent(items.get(slot), item -> new Readers<>())
                        .add(checked, slot);
            }
        }
        instances = audited.hasFamilies() ? new ExactInstances(audited, this::accept, this::judge) : null;
    }

    /** Audits a finished run: ticks in time order, and results as they were written, some voiding others. */
    public static Report of(Workload workload, Iterator<Tick> ticks, List<Result> written) {
        Audit audit = new Audit(workload);
        return of(audit, ticks, audit::accept, written);
    }

    /** The same, where the ticks reach the audit through {@code feed}. */
    public static Report of(Audit audit, Iterator<Tick> ticks, Consumer<Tick> feed, List<Result> written) {
        List<Result> results = standing(written);
        int next = 0;
        Tick tick = ticks.hasNext() ? ticks.next() : null;
        while (tick != null || next < results.size()) {
            long ts = Math.min(
                    tick == null ? Long.MAX_VALUE : tick.ts(),
                    next < results.size() ? results.get(next).ts() : Long.MAX_VALUE);
            for (; tick != null && tick.ts() == ts; tick = ticks.hasNext() ? ticks.next() : null) {
                feed.accept(tick);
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
        if (instances != null) {
            instances.accept(tick);
        }
        sawTick = true;
        Readers<Checked> reading = readers.get(tick.item());

        for (int index = 0; reading != null && index < reading.size(); index++) {
            reading.query(index).values[reading.slot(index)] =
                    Double.isFinite(tick.value()) ? tick.value() : Double.NaN;
            touch(reading.query(index));
        }
    }

    public void accept(Result result) {
        if (instances != null) {
            instances.moveTo(result.ts());
        }
        Checked checked = instances == null
                ? queries.get(result.query())
                : queries.computeIfAbsent(result.query(), id -> new Checked(null));
        if (checked != null) {
            checked.standing = result;
            touch(checked);
        }
    }

    /** Checks the state at {@code ts}. */
    public void check(long ts) {
        if (instances != null) {
            instances.moveTo(ts);
            instances.settle();
        }
        judge(ts);
    }

    /** Whether some query reads an item now. */
    public boolean reads(String item) {
        return readers.containsKey(item) || (instances != null && instances.reads(item));
    }

    /** The true value of a query or instance as of the last check, or NaN. */
    public double truthOf(String id) {
        Checked checked = queries.get(id);
        return checked == null ? Double.NaN : checked.truth;
    }

    private void accept(Reading reading) {
        Checked checked = queries.computeIfAbsent(reading.query().id(), id -> new Checked(null));
        checked.readings.compute(
                reading.family(), (family, old) -> reading.kind() == Reading.Kind.GONE ? null : reading);
        touch(checked);
    }

    private void judge(long ts) {
        for (Checked checked : touched) {
            checked.evaluate();
            double truth = checked.truth;
            Result result = checked.standing;
            String fault = result == null || !result.hasValue()
                    ? null
                    : checked.query == null ? "there is no such instance" : fault(checked.query, result, truth);
            if (fault != null && violations++ == 0) {
                firstViolation = "at " + ts + " the true value is " + truth + ", and " + fault + ": " + result;
            }
            if (result != null && checked.query != null) {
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
