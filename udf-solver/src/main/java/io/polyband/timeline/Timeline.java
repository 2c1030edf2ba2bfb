package io.polyband.timeline;

import static io.polyband.clock.TickClock.NONE;

import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Puts the lanes' statements in event-time order. A time is released as one step once every lane's clock has passed it.
 *
 * <p>Notices, late ticks and new queries take effect just after the clock. While ticks flow, the clock soon passes
 * them. While all lanes rest it will not, so that one millisecond is released early, and may be released again.
 *
 * <p>This is all the state that results depend on. The first step after a restore repeats it whole, so coordinators
 * and the solver start empty. Not thread-safe.
 */
public final class Timeline {
    /** If only items tick that no query reads, the queries start after this much event time, as {@code unknown}. */
    private static final long LONGEST_OPENING_MS = 5_000;

    /**
     * A timeline's lasting state.
     *
     * @param latest each item's statement in force
     * @param liveQueries the queries in force that came through the topic
     * @param fileIds the ids of the configuration's queries, to tell which a later configuration has dropped
     * @param pending the steps not yet released
     */
    public record Snapshot(
            List<Long> laneClocks,
            List<Statement> latest,
            List<QueryChange> liveQueries,
            List<String> fileIds,
            List<Step> pending) {}

    /** A change that some lanes have yet to report. It starts once all are stating its items. */
    private static final class Arriving {
        int lanes;
        long start = NONE;
    }

    private final Set<String> fileIds;
    private final long[] laneClocks;
    private final boolean[] laneResting;
    private final BitSet lanesStarted = new BitSet();
    private final long[] changesReported;
    private final Map<Long, Arriving> arriving = new TreeMap<>();
    private final NavigableMap<Long, Step> pending = new TreeMap<>();
    private final Map<String, Statement> latest = new LinkedHashMap<>();
    private final Map<String, QueryChange> liveQueries = new LinkedHashMap<>();

    /** Ids of queries that an earlier run may have published. Those that have since ended are removed by the first step. */
    private final List<String> droppedIds = new ArrayList<>();

    /** Whether the first step, which starts every query, is still to come. */
    private boolean opening = true;

    private long firstClock = NONE;
    private long run = LaneReport.NOT_STARTED;

    public Timeline(int lanes, Set<String> fileIds) {
        this.fileIds = fileIds;
        laneClocks = new long[lanes];
        laneResting = new boolean[lanes];
        changesReported = new long[lanes];
        Arrays.fill(laneClocks, NONE);
    }

    /** Carries on from a snapshot, with a configuration whose queries may differ. */
    public static Timeline restore(Snapshot snapshot, Set<String> fileIds) {
        Timeline timeline = new Timeline(snapshot.laneClocks().size(), fileIds);
        Arrays.setAll(timeline.laneClocks, snapshot.laneClocks()::get);
        snapshot.latest().forEach(statement -> timeline.latest.put(statement.item(), statement.recalled()));
        snapshot.liveQueries().forEach(query -> timeline.liveQueries.put(query.id(), query));
        timeline.liveQueries.keySet().removeAll(fileIds);
        snapshot.fileIds().stream().filter(id -> !fileIds.contains(id)).forEach(timeline.droppedIds::add);
        for (Step step : snapshot.pending()) {
            timeline.stepAt(step.ts()).statements().addAll(step.statements());
            timeline.stepAt(step.ts()).changes().addAll(step.changes());
        }
        if (timeline.clock() != NONE) {
            timeline.stepAt(timeline.clock() + 1);
        }
        return timeline;
    }

    /** Takes a lane's report, and returns the steps that it completes. */
    public List<Step> accept(LaneReport report) {
        laneClocks[report.lane()] = report.clock();
        laneResting[report.lane()] = report.resting();
        if (report.run() != LaneReport.NOT_STARTED) {
            run = report.run();
            lanesStarted.set(report.lane());
        }
        for (Statement statement : report.statements()) {
            stepAt(statement.ts()).statements().add(statement);
        }
        if (report.change() != null) {
            count(report, report.change());
        }
        return release();
    }

    /** No later step is at or before this time; {@link io.polyband.clock.TickClock#NONE} before the first step. */
    public long time() {
        return opening ? NONE : clock();
    }

    /** The job's run, once every lane has started, and so before the first step; else {@link LaneReport#NOT_STARTED}. */
    public long run() {
        return lanesStarted.cardinality() == laneClocks.length ? run : LaneReport.NOT_STARTED;
    }

    /** The slowest lane's clock. */
    public long clock() {
        long clock = Long.MAX_VALUE;
        for (long laneClock : laneClocks) {
            clock = Math.min(clock, laneClock);
        }
        return clock;
    }

    /** Whether all lanes have stopped at the same time. */
    public boolean isResting() {
        for (int lane = 0; lane < laneClocks.length; lane++) {
            if (!laneResting[lane] || laneClocks[lane] != laneClocks[0]) {
                return false;
            }
        }
        return true;
    }

    /** Call only where every lane has reported the same changes, as at an aligned checkpoint. */
    public Snapshot snapshot() {
        List<String> ids = new ArrayList<>(fileIds);
        ids.addAll(droppedIds);
        return new Snapshot(
                Arrays.stream(laneClocks).boxed().toList(),
                List.copyOf(latest.values()),
                List.copyOf(liveQueries.values()),
                ids,
                pending.values().stream()
                        .map(step -> new Step(step.ts(), List.copyOf(step.statements()), List.copyOf(step.changes())))
                        .toList());
    }

    private void count(LaneReport report, QueryChange change) {
        long number = changesReported[report.lane()]++;
        Arriving arrival = arriving.computeIfAbsent(number, key -> new Arriving());
        arrival.start = Math.max(arrival.start, report.clock() + 1);
        if (++arrival.lanes == laneClocks.length) {
            arriving.remove(number);
            stepAt(Math.max(arrival.start, clock() + 1)).changes().add(change);
        }
    }

    private List<Step> release() {
        long clock = clock();
        if (clock == NONE || run() == LaneReport.NOT_STARTED) {
            return List.of();
        }
        boolean resting = isResting();
        if (opening) {
            // Changes that came before any tick have no time of their own, and start with the first step.
            Step timeless = pending.remove(NONE + 1);
            if (timeless != null) {
                remember(timeless).changes().forEach(change -> droppedIds.add(change.id()));
            }
            firstClock = firstClock == NONE ? clock : firstClock;
            if (pending.isEmpty() && (resting || clock - firstClock >= LONGEST_OPENING_MS)) {
                stepAt(clock + 1);
            }
        }
        List<Step> steps = new ArrayList<>();
        while (!pending.isEmpty() && pending.firstKey() <= (resting ? clock + 1 : clock)) {
            Step step = remember(pending.pollFirstEntry().getValue());
            steps.add(opening ? open(step) : step);
        }
        return steps;
    }

    /** Brings the lasting state up to a step, and returns the step without the changes that change nothing. */
    private Step remember(Step step) {
        for (Statement statement : step.statements()) {
            if (statement.kind() == Statement.Kind.WITHDRAWN) {
                latest.remove(statement.item());
            } else {
                latest.put(statement.item(), statement);
            }
        }
        step.changes().removeIf(change -> fileIds.contains(change.id()) || !remember(change));
        return step;
    }

    private boolean remember(QueryChange change) {
        return change.query() == null
                ? liveQueries.remove(change.id()) != null
                : !change.equals(liveQueries.put(change.id(), change));
    }

    private Step open(Step first) {
        opening = false;
        List<QueryChange> changes = new ArrayList<>();
        first.changes().stream().map(QueryChange::id).forEach(droppedIds::add);
        droppedIds.stream()
                .distinct()
                .filter(id -> !liveQueries.containsKey(id))
                .map(QueryChange::remove)
                .forEach(changes::add);
        droppedIds.clear();
        changes.addAll(liveQueries.values());
        return new Step(first.ts(), List.copyOf(latest.values()), changes);
    }

    private Step stepAt(long ts) {
        return pending.computeIfAbsent(ts, key -> new Step(ts, new ArrayList<>(2), new ArrayList<>(0)));
    }
}
