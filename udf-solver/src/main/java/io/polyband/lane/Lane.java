package io.polyband.lane;

import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import io.polyband.timeline.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A filter, its clock, and what it has to report. Not thread-safe. */
public final class Lane {

    /**
     * What a lane must remember through a restart, beside its items.
     *
     * @param latest see {@link TickClock#latest()}
     */
    public record State(Filter.Times times, long latest) {
        public static final State FRESH = new State(Filter.Times.NONE, TickClock.NONE);
    }

    final Filter filter;
    private final int number;
    private final TickClock clock;
    private final Consumer<LaneReport> out;
    private List<Statement> statements = new ArrayList<>();
    private long ticks;
    private long late;
    private long dropped;
    private long run = LaneReport.NOT_STARTED;
    private boolean resting;
    private long reportedTime = TickClock.NONE;
    private boolean reportedResting;

    Lane(int number, Filter.Settings settings, long idleAfter, State saved, Consumer<LaneReport> out) {
        this.number = number;
        this.out = out;
        filter = new Filter(settings, statement -> statements.add(statement), saved.times());

        clock = new TickClock(idleAfter, settings.maxBehind(), saved.times().clock(), saved.latest());
    }

    /** Takes a tick from the partition with this rank. */
    public Filter.Outcome offer(Tick tick, int rank) {
        Filter.Outcome outcome = filter.offer(tick, rank);
        ticks += outcome == Filter.Outcome.TOO_FAR_BEHIND ? 0 : 1;
        late += outcome == Filter.Outcome.LATE ? 1 : 0;
        dropped += outcome == Filter.Outcome.DROPPED ? 1 : 0;
        return outcome;
    }

    /** Takes a reader's progress, after the ticks that it speaks of, and reports what is new. */
    public void accept(Progress progress) {
        filter.lose(progress.loss().ranks(), progress.loss().until());
        clock.update(progress);
        if (run != LaneReport.NOT_STARTED) {
            advance();
        }
        reportNews();
    }

    public int number() {
        return number;
    }

    /** A tick at or before this time is late. */
    public long time() {
        return filter.clock();
    }

    /** Returns the lane's own state, and tells of the items that have gone or changed since the last call. */
    public State snapshot(Consumer<String> remove, Consumer<ItemSnapshot> store) {
        filter.snapshotChanges(remove, store);
        return new State(filter.times(), clock.latest());
    }

    /**
     * Lets the filter follow the clock. Until then it stands still, so that a query which was added after the last checkpoint
     * starts at the restored time, and voids what it published before the failure.
     */
    void start(long number) {
        run = number;

        advance();
        report(null);
    }

    void reportNews() {
        if (ticks > 0 || !statements.isEmpty() || filter.clock() != reportedTime || resting != reportedResting) {
            report(null);
        }
    }

    void report(@Nullable QueryChange change) {
        long refreshes = 0;
        for (Statement statement : statements) {
            refreshes += statement.isRefresh() ? 1 : 0;
        }
        Totals counts = new Totals(ticks, late, dropped, refreshes, statements.size() - refreshes);
        reportedTime = filter.clock();
        reportedResting = resting;
        out.accept(new LaneReport(number, run, reportedTime, reportedResting, statements, change, counts));
        statements = new ArrayList<>();
        ticks = 0;
        late = 0;
        dropped = 0;
    }

    private void advance() {
        filter.advance(clock.time());
        resting = clock.isResting();
        if (resting && clock.time() != TickClock.NONE) {
            filter.expireAtRest(clock.timeByWall());
        }
    }
}
