package io.polyband.epoch;

import io.polyband.clock.Pacing;
import io.polyband.clock.Progress;
import io.polyband.clock.TickClock;
import io.polyband.query.QueryChange;
import io.polyband.table.TableRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hosts a job's {@link TickClock}, and puts its moves and the changes of queries in one order. It hears the readers'
 * progress and no tick or statement, so its work does not grow with theirs. Not thread-safe.
 */
public final class Sequencer {

    /** See {@link TickClock#time()} and {@link TickClock#latest()}. */
    public record State(long time, long latest) {
        public static final State FRESH = new State(TickClock.NONE, TickClock.NONE);
    }

    /** Takes each epoch whole. */
    public interface Output {
        void accept(List<QueryChange> changes, List<TableRow> rows, Briefing briefing, Cut cut);
    }

    private final long idleAfter;
    private final long maxBehind;
    private final Output out;
    private final Catalog catalog;
    private List<TableRow> rows = new ArrayList<>();
    private List<Flush> flushes = new ArrayList<>();
    private State state;
    private @Nullable TickClock clock;
    private long run;
    private long number;
    private boolean resting;

    public Sequencer(long idleAfter, long maxBehind, State saved, Catalog catalog, Output out) {
        this.catalog = catalog;
        this.idleAfter = idleAfter;
        this.maxBehind = maxBehind;
        this.out = out;
        state = saved;
    }

    public void accept(QueryChange change) {
        catalog.accept(change);
    }

    /** Takes a record of a table, before the progress of the reader that read it. */
    public void accept(TableRow row) {
        rows.add(row);
    }

    /** Takes a reader's progress, and the batches that it sent before it. */
    public void accept(Flush flush, Progress progress) {
        if (flush.lanes().length > 0) {
            flushes.add(flush);
        }
        if (clock != null) {
            clock.update(progress);
        }
    }

    /**
     * Opens the run at the saved time. A query that was added after the last checkpoint therefore starts at that time,
     * and voids what it published before the failure.
     */
    public void start(Start start, long now) {
        run = start.run();
        Inheritance inherited = start.inheritance();
        if (inherited != null) {
            state = inherited.clock();
            open(
                    List.of(),
                    List.of(),
                    new Briefing(
                            opening(inherited.published(), now),
                            null,
                            inherited.inForce(),
                            inherited.statements(),
                            List.of()));
        }
        List<TableRow> resets = catalog.start(start.onlyIds());
        Catalog.Changes first = catalog.take(state.time() + 1);
        List<QueryChange> changes = new ArrayList<>(inherited == null ? List.of() : inherited.pending());
        changes.addAll(first.queries());
        open(
                changes,
                resets,
                new Briefing(opening(state.time(), now), start.onlyIds(), List.of(), List.of(), first.families()));
        clock = new TickClock(idleAfter, maxBehind, state.time(), state.latest());
        cut(now);
    }

    /** Whether results wait for an epoch. Cut one now and then all the same, for bands and for silence. */
    public boolean hasMoved() {
        return clock != null
                && (clock.time() != state.time()
                        || clock.isResting() != resting
                        || catalog.hasRecords()
                        || !rows.isEmpty());
    }

    /** Whether an epoch would bring anything new. */
    public boolean hasNews() {
        return hasMoved() || (clock != null && (!flushes.isEmpty() || clock.latest() != state.latest()));
    }

    /** Ends an epoch, unless the run has not started. A query that is due within it cuts it in two. */
    public void cut(long now) {
        if (clock == null) {
            return;
        }
        resting = clock.isResting();
        for (boolean last = false; !last; ) {
            long from = state.time() + 1;
            Catalog.Changes changes = catalog.take(from);
            last = catalog.nextDue() > clock.time() + (resting ? 1 : 0);
            Epoch epoch = new Epoch(
                    next(now), run, from, last ? clock.time() : catalog.nextDue() - 1, last && resting, false);
            state = new State(epoch.time(), clock.latest());
            if (epoch.horizon() >= from) {
                catalog.published();
            }
            out.accept(
                    changes.queries(),
                    rows,
                    new Briefing(epoch, null, List.of(), List.of(), changes.families()),
                    new Cut(epoch, clock.timeByWall(), flushes));
            rows = new ArrayList<>();
            flushes = new ArrayList<>();
        }
    }

    /** What readers need to know, as of the latest epoch if that has just been cut. */
    public Pacing pacing() {
        return clock == null ? Pacing.NONE : clock.pacing();
    }

    /** As of the latest epoch. Before a checkpoint, cut one if there is news. */
    public State state() {
        return state;
    }

    private Epoch opening(long published, long now) {
        return new Epoch(next(now), run, published + 1, state.time(), false, true);
    }

    private void open(List<QueryChange> first, List<TableRow> resets, Briefing briefing) {
        out.accept(first, resets, briefing, new Cut(briefing.epoch(), TickClock.NONE, List.of()));
    }

    private long next(long now) {
        number = Math.max(number + 1, now);
        return number;
    }
}
