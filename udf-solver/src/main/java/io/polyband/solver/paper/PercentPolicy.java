package io.polyband.solver.paper;

import io.polyband.band.Policy;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Gives every item the same relative band, the widest that keeps every bound. This is what practitioners do by hand,
 * done as well as it can be: the share follows the values, and changes seldom because a change is a message to all.
 */
final class PercentPolicy implements Policy {
    /** A new share is this far below the limit, so that the next small move does not call for another. */
    private static final double HEADROOM = 0.97;

    /** The ranges to try, as shares of each value. A query takes the first that costs it little. */
    private static final double[] RANGES = {0.01, 0.001, 0.0001};

    private static final double WORTH_A_RANGE = 0.95;
    private static final double WIDEST = 1;
    private static final int MAX_STEPS = 12;

    private final ItemIndex roster = new ItemIndex((query, expression, items) -> List.of(List.of()));
    private final Allowance allowance = new Allowance();

    /** The share that each query asks for, and how many ask for each share. */
    private final Map<String, Double> asked = new HashMap<>();

    private final NavigableMap<Double, Integer> askers = new TreeMap<>();

    private Band band = Band.EXACT;
    private double limit = Double.POSITIVE_INFINITY;

    /** Refreshes since the last change that the widest share allowed at the time would have saved, roughly. */
    private double wasted;

    private long recomputations;

    @Override
    public void put(Query query) {
        forgetShare(query.id());
        roster.put(query);
    }

    @Override
    public boolean reads(String item) {
        return roster.reads(item);
    }

    @Override
    public double valueOf(String item) {
        return roster.valueOf(item);
    }

    @Override
    public void remove(String id) {
        forgetShare(id);
        roster.remove(id);
    }

    @Override
    public void observe(Statement statement) {
        roster.observe(statement);
        if (statement.isRefresh() && HEADROOM * limit > band.share()) {
            wasted += 1 - band.share() / (HEADROOM * limit);
        }
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        roster.sendInterimBands(bands);
        for (Assignment assignment : roster.takeDue()) {
            assignment.nextReview = Long.MAX_VALUE;
            if (assignment.outdated) {
                assign(assignment);
                roster.touch(assignment);
            }
        }
        List<TrackedItem> touched = roster.takeTouched();
        if (!touched.isEmpty()) {
            limit = askers.isEmpty() ? Double.POSITIVE_INFINITY : askers.firstKey();
        }
        if (Double.isInfinite(limit)) {
            return;
        }
        // Widening costs a band for each item now, and a band and a notice when it is taken back.
        boolean widen = HEADROOM * limit > band.share()
                && (recomputations == 0 || wasted > 3 * roster.sources().size());
        boolean change = limit < band.share() || widen;
        if (change) {
            band = relative(HEADROOM * limit);
            wasted = 0;
            recomputations++;
        }
        for (TrackedItem source : change ? roster.sources() : touched) {
            if (source.isKnown() && source.readers.size() > 0 && !band.equals(source.sent)) {
                source.sent = band;
                bands.accept(source.name, band);
            }
        }
    }

    /** The times that the share has changed. */
    @Override
    public long recomputations() {
        return recomputations;
    }

    private void assign(Assignment assignment) {
        allowance.centreOn(assignment);
        double share = widestShare(assignment, 0);
        double range = 0;
        for (double candidate : RANGES) {
            double withRange = widestShare(assignment, candidate);
            if (withRange > WORTH_A_RANGE * share) {
                share = withRange;
                range = candidate;
                break;
            }
        }
        assignment.clear();
        Band widest = relative(share);
        forgetShare(assignment.query.id());
        asked.put(assignment.query.id(), share);
        askers.merge(share, 1, Integer::sum);
        for (int slot = 0; slot < assignment.size(); slot++) {
            assignment.require(slot, widest, range * Math.abs(assignment.sources[slot].value()));
        }
    }

    private void forgetShare(String id) {
        Double share = asked.remove(id);
        if (share != null) {
            askers.computeIfPresent(share, (same, count) -> count == 1 ? null : count - 1);
        }
    }

    /** The wider the share, the steeper the formula can be within it, so this closes in from both sides. */
    private double widestShare(Assignment assignment, double range) {
        double[] largest = Arrays.stream(assignment.sources)
                .mapToDouble(source -> Math.abs(source.value()) * (1 + range))
                .toArray();
        double[] reach = new double[largest.length];
        double safe = 0;
        double unsafe = WIDEST;
        double guess = 0;
        for (int step = 0; step < MAX_STEPS && safe < 0.99 * unsafe; step++) {
            double beyond = range / (1 + range) + guess;
            Arrays.setAll(reach, slot -> largest[slot] * beyond);
            double allowed = allowance.scaleFor(assignment, reach, largest);
            safe = Math.max(safe, Math.min(guess, allowed));
            unsafe = Math.min(unsafe, Math.max(guess, allowed));
            guess = step == 0 ? unsafe : safe == 0 ? unsafe / 8 : Math.sqrt(safe * unsafe);
        }
        return Double.isNaN(safe) ? 0 : safe;
    }

    private static Band relative(double share) {
        return new Band(0, share, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
    }
}
