package io.polyband.audit;

import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Judges standing results against the true values, and calls one false only if interval arithmetic proves it so. Give
 * it ticks and results in time order, then call {@link #finish}. Of an item's ticks or a query's results with one time,
 * the last counts. A time is judged once a later one comes, and only for the queries that it touched.
 *
 * <p>Not thread-safe.
 */
public final class Auditor {
    /** The times to judge, both included. What comes before only sets the scene, and what comes after is ignored. */
    public record Window(long from, long to) {}

    /**
     * What an audit has counted. The unit is one query at one of the ticks' distinct times; a false or unchecked
     * stretch that holds no such time counts once.
     *
     * @param checked those at which the true value is known and defined
     * @param ok those of the checked at which the result is ok
     * @param beforeFirstResult those of the checked at which the query had no result yet
     * @param violations those at which the result is false
     * @param unchecked those at which an {@link Obstacle} stood in the way
     * @param from the first time that was judged; after the window's end if there was none
     */
    public record Summary(long checked, long ok, long beforeFirstResult, long violations, long unchecked, long from) {
        public double okShare() {
            return (double) ok / Math.max(1, checked);
        }
    }

    private final Versions definitions;
    private final AuditedItems items;
    private final Window window;
    private final Tally tally;
    private final @Nullable CorrectedHistory history;
    private final Map<String, AuditedQuery> queries = new LinkedHashMap<>();
    private final List<AuditedQuery> touched = new ArrayList<>();
    private final @Nullable AuditedFamilies families;
    private final Set<Query> expectedFamilies = Collections.newSetFromMap(new IdentityHashMap<>());
    private long time = Long.MIN_VALUE;
    private long firstJudged = Long.MAX_VALUE;
    private boolean isTickTime;

    /**
     * An audit that reports each finding as its stretch ends.
     *
     * @param lost whether an item may have had ticks that the audit will not see, so that it is unknown until its first
     * @param history null if no corrected history is wanted
     */
    public Auditor(
            Versions definitions,
            Predicate<String> lost,
            RecordedRows rows,
            Window window,
            Consumer<Finding> findings,
            @Nullable CorrectedHistory history) {
        this.definitions = definitions;
        this.window = window;
        this.history = history;
        items = new AuditedItems(definitions.items(), lost);
        tally = new Tally(findings);
        families = definitions.families().isEmpty()
                ? null
                : new AuditedFamilies(
                        definitions.families(), rows, tally, this::instanceChanged, this::instancesSettled);
        if (families != null && rows.ticksLostUntil() != Long.MIN_VALUE) {
            families.instances.lose(rows.ticksLostUntil());
        }
    }

    /** Counts one of the definitions from the start, and not only from its first result. Call it before all else. */
    public void expect(Query query) {
        if (query.isFamily()) {
            expectedFamilies.add(query);
        } else {
            touch(query.id()).expect(items.truthOf(query));
        }
    }

    /** Reports a query as unchecked up to its first result. Call it before any tick or result. */
    public void expectNothingOf(String query) {
        touch(query).suspend();
    }

    /** Takes a tick; {@code late} if the job's clock is known to have passed it before it came. */
    public void accept(Tick tick, boolean late) {
        AuditedItem item = itemOf(tick);
        if (families != null && time == tick.ts()) {
            families.instances.accept(tick);
        }
        if (item != null) {
            item.take(tick, late);
            tellReaders(item);
        }
    }

    /** Takes a tick that may not be its item's newest, or no tick at all. The item is unknown until its next. */
    public void doubt(Tick tick) {
        AuditedItem item = itemOf(tick);
        if (families != null && time == tick.ts()) {
            families.instances.doubt(tick);
        }
        if (item != null) {
            item.lose();
            tellReaders(item);
        }
    }

    /** Takes a standing result, and the wall-clock time at which it was written. */
    public void accept(Result result, long writtenAt) {
        if (advanceTo(result.ts())) {
            AuditedQuery query = touch(result.query());
            query.take(result, writtenAt);
            if (result.ts() < window.from()) {
                query.recall(result);
            }
        }
    }

    /** Reports a query as unchecked from {@code ts}, because its results for that time may not all have been read. */
    public void suspend(String query, long ts) {
        if (advanceTo(ts)) {
            touch(query).suspend();
        }
    }

    /** Judges the rest of the window, and reports the stretches that are still open. */
    public Summary finish() {
        if (time != Long.MIN_VALUE && window.from() <= window.to()) {
            if (families != null) {
                families.instances.settle();
            }
            judge();
            // A window between two ticks has been checked all the same.
            tally.tickTimes = Math.max(1, tally.tickTimes);
            tally.now = window.to();
            tally.ended = true;
            queries.values().forEach(AuditedQuery::end);
        }
        return new Summary(
                tally.checked, tally.ok, tally.beforeFirstResult, tally.violations, tally.unchecked, firstJudged);
    }

    private @Nullable AuditedItem itemOf(Tick tick) {
        if (!advanceTo(tick.ts())) {
            return null;
        }
        isTickTime |= tick.ts() >= window.from();
        return items.named(tick.item());
    }

    /** Returns whether the time is of any concern. */
    private boolean advanceTo(long ts) {
        if (ts > window.to() || window.from() > window.to()) {
            return false;
        }
        if (ts < time) {
            throw new IllegalArgumentException("The time " + ts + " came after " + time);
        }
        if (families != null) {
            families.instances.moveTo(ts);
        }
        if (ts > Math.max(time, window.from()) && time != Long.MIN_VALUE) {
            judge();
        }
        time = ts;
        return true;
    }

    private void instanceChanged(Query family, InstanceTruth truth) {
        String id = truth.query().id();
        if (expectedFamilies.contains(family) && !queries.containsKey(id)) {
            touch(id).expect(truth);
        } else if (queries.containsKey(id)) {
            touch(id);
        }
    }

    /** Rows come and go between ticks, and each such time is judged too. */
    private void instancesSettled(long ts) {
        time = Math.max(time, ts);
        if (ts >= window.from()) {
            judge();
        }
    }

    private void judge() {
        tally.now = Math.max(time, window.from());
        firstJudged = Math.min(firstJudged, tally.now);
        for (int index = 0; index < touched.size(); index++) {
            touched.get(index).touched = false;
            touched.get(index).judge();
        }
        touched.clear();
        tally.tickTimes += isTickTime ? 1 : 0;
        isTickTime = false;
    }

    private void tellReaders(AuditedItem item) {
        for (int index = 0; index < item.readers.size(); index++) {
            AuditedQuery query = item.readers.query(index);
            query.move(item.readers.slot(index));
            touch(query);
        }
    }

    private AuditedQuery touch(String id) {
        AuditedQuery query = queries.computeIfAbsent(
                id,
                key -> new AuditedQuery(
                        id, definitions, items, families, tally, history == null ? null : new Corrector(history)));
        touch(query);
        return query;
    }

    private void touch(AuditedQuery query) {
        if (!query.touched) {
            query.touched = true;
            touched.add(query);
        }
    }
}
