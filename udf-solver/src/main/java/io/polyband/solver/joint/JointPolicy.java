package io.polyband.solver.joint;

import io.polyband.band.Policy;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Chooses all bands together. After every {@link #plan}, each query's load is at most 1 over its items' ranges.
 *
 * <p>Two things change bands. When an item leaves its range, only its queries are measured again, and only as many
 * bands are cut as they need ({@link Repair}). Every few refreshes per item, the whole problem is solved again
 * ({@link Pricing}), and an item is sent its ideal band if that saves more messages than sending it costs.
 */
public final class JointPolicy implements Policy {
    /** How many refreshes per item the estimates of movement remember. */
    private static final double MEMORY = 30;

    /** For how many memories a new band is expected to pay. */
    private static final double HORIZON = 0.5;

    /** The most refreshes per item between two solves. They come sooner while little has been learned. */
    private static final double SOLVE_EVERY = 2;

    private static final int LEAST_REFRESHES_BETWEEN_SOLVES = 8;

    /**
     * A solve costs the size of all formulas, and waits until refreshes have paid for it. Each pays this many times the
     * size of the formulas that read its item, so a busy item does not keep large formulas of quiet ones being solved.
     */
    private static final int PAYMENT = 8;

    private static final int LEAST_PAYMENT = 256;

    /** Band messages may exceed the ticks that they have saved by this share of the refreshes. */
    private static final double ALLOWANCE = 0.02;

    /** An item whose queries cannot be evaluated yet has its band doubled after this many refreshes. */
    private static final int PATIENCE = 8;

    private final double resultCost;
private final Map<String, PricedItem> sources = new LinkedHashMap<>();
    private final Map<String, Constraint> constraints = new LinkedHashMap<>();
    private final List<Constraint> stale = new ArrayList<>();
    private final List<PricedItem> sending = new ArrayList<>();
    private final Sensitivity gauge = new Sensitivity();
    private final Repair repair = new Repair(gauge, this::send);

    private int incomplete;
    private boolean solveDue;
    private int stated;
    private long refreshes;
    private long refreshesAtSolve;
    private long recomputations;
    private long totalSize;
    private long paidSinceSolve;

    /** Messages saved against sending every change. While it is negative, no band is loosened. */
    private double credit;

/** A policy to which one result costs as much as {@code resultCost} messages. */
public JointPolicy(double resultCost) { this.resultCost = resultCost; }

    @Override
    public void put(Query query) {
        Formula formula = query.compile();
        if (formula.items().isEmpty()) {
            remove(query.id());
            return;
        }
        totalSize += formula.size();
        PricedItem[] read = formula.items().stream().map(this::source).toArray(PricedItem[]::new);
        Constraint constraint = new Constraint(formula, read, query.bound());
        for (int slot = 0; slot < read.length; slot++) {
            read[slot].readers.add(constraint, slot);
            read[slot].readersSize += formula.size();
            constraint.missing += read[slot].hasValue() ? 0 : 1;
        }
        if (constraint.missing > 0) {
            countIncomplete(constraint, 1);
        }
        Constraint replaced = constraints.put(query.id(), constraint);
        if (replaced != null) {
            detach(replaced);
        }
        if (replaced != null && Arrays.equals(replaced.sources, read)) {
            constraint.inherit(replaced);
        } else {
            solveDue = true;
        }
        markStale(constraint);
    }

    @Override
    public void remove(String id) {
        Constraint removed = constraints.remove(id);
        if (removed != null) {
            detach(removed);
            solveDue = true;
        }
    }

    @Override
    public void observe(Statement statement) {
        PricedItem source = source(statement.item());
        Statement before = source.statement;
        boolean hadValue = source.hasValue();
        source.statement = statement;
        source.value = statement.value();
        credit += before == null ? 2 : statement.changes() - 1 + ALLOWANCE;
        if (before != null) {
            source.movement.observe(before, statement);
            if (statement.isRefresh()) {
                refreshes++;
                paidSinceSolve += Math.max(LEAST_PAYMENT, PAYMENT * source.readersSize);
            }
        }
        if (hadValue != source.hasValue()) {
            changeCompleteness(source, hadValue ? 1 : -1);
        }
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            source.forgetBand();
            forgetIfUnused(source);
        } else if (source.hasValue()) {
            source.refreshesWhileWaiting += source.incompleteReaders > 0 && statement.isRefresh() ? 1 : 0;
            if (!source.isInRange()) {
                source.anchor = source.value;
                for (int index = 0; index < source.readers.size(); index++) {
                    markStale(source.readers.query(index));
                }
            }
            if (isWorthRestoring(source)) {
                send(source);
            }
        }
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        double interval = Math.min(SOLVE_EVERY * stated, Math.max(stated / 2.0, refreshes / 4.0));
        boolean solving = (solveDue && incomplete < constraints.size())
                || (refreshes - refreshesAtSolve >= Math.max(LEAST_REFRESHES_BETWEEN_SOLVES, interval)
                        && paidSinceSolve >= totalSize);
        if (solving) {
            solve();
        }
        boolean measured = false;
        for (Constraint constraint : stale) {
            if (constraint.stale && constraint.missing == 0 && constraint.hasBands()) {
                repair.enforce(constraint, HORIZON);
                measured = true;
            }
            constraint.stale = false;
        }
        stale.clear();
        recomputations += solving || measured ? 1 : 0;
        flush(bands);
    }

    @Override public double price(String item) { PricedItem source = sources.get(item);
double price = source == null ? 0 : source.ownPrice / source.movement.variance();
return Double.isFinite(price) ? price : 0; }

@Override public void priceElsewhere(String item, double price) { PricedItem source = sources.get(item);
if (source != null) { source.priceElsewhere = source.priceElsewhere == 0 ? price : source.priceElsewhere + K.DAMP * (price - source.priceElsewhere); } }

@Override public long recomputations() {
        return recomputations;
    }

    /** Makes the next {@link #plan} solve the whole problem, due or not, so that a benchmark can time it. */
    public void solveAgain() {
        solveDue = true;
    }

    private void solve() {
        List<PricedItem> valued = sources.values().stream()
                .filter(source -> source.hasValue() && source.readers.size() > 0)
                .toList();
        List<Constraint> complete = constraints.values().stream()
                .filter(constraint -> constraint.missing == 0)
                .toList();
        estimateMovement(valued);
        new Pricing(gauge, resultCost, valued, complete).solve();
        for (PricedItem source : valued) {
            source.anchor = source.value;
            source.reach = source.idealReach;
            if (isWorthChanging(source)) {
                source.band = source.idealBand;
                send(source);
            }
        }
        complete.forEach(this::markStale);
        solveDue = false;
        refreshesAtSolve = refreshes;
        paidSinceSolve = 0;
    }

    private void estimateMovement(List<PricedItem> valued) {
        double fade = Math.exp((double) (refreshesAtSolve - refreshes) / (MEMORY * Math.max(1, valued.size())));
        K.fade = fade;
// An item that has not moved yet is taken to move, for its size, like the typical item that has.
        double[] relative = valued.stream()
                .filter(source -> source.movement.isKnown() && source.value != 0)
                .mapToDouble(source -> source.movement.squaredJumps() / (source.value * source.value))
                .sorted()
                .toArray();
        double typical = relative.length == 0 ? 1e-4 : relative[relative.length / 2];
        for (PricedItem source : valued) {
            source.movement.fade(fade);
            source.movement.estimate(K.STATED>0 ? source.statement.band() : source.sent.at(source.value), typical * source.value * source.value);
            source.cap = capFor(source);
        }
    }

    /** While one of an item's queries cannot be evaluated, its band is kept to a few steps, and grows slowly. */
    private static double capFor(PricedItem source) {
        if (source.incompleteReaders == 0) {
            source.refreshesWhileWaiting = 0;
            return Double.POSITIVE_INFINITY;
        }
        int doublings = source.refreshesWhileWaiting / PATIENCE;
        return Math.max(source.band, doublings == 0 ? 0 : Math.scalb(source.movement.step(), Math.min(doublings, 40)));
    }

    /** Whether the ideal band beats the one in force, counting refreshes and the load on the item's queries. */
    private boolean isWorthChanging(PricedItem source) {
        double current = source.sent.at(source.value);
        double ideal = source.idealBand;
        if (ideal == current || (ideal > current && credit < 0)) {
            return false;
        }
        if (current == 0 && !source.movement.isKnown()) {
            return true;
        }
        double gain =
                source.movement.messages(current) - source.movement.messages(ideal) + source.price() * (current - ideal);
        return HORIZON * gain > (ideal > current ? 1 : Repair.TIGHTENING_COST);
    }

    /** Whether a source that has narrowed its own band should be given a range around its new value. */
    private boolean isWorthRestoring(PricedItem source) {
        double current = source.sent.at(source.value);
        return current < source.band
                && credit >= 0
                && HORIZON * (source.movement.messages(current) - source.movement.messages(source.band)) > 1;
    }

    /** Sends tighter bands first, so that no query is overloaded in between. */
    private void flush(BiConsumer<String, Band> bands) {
        sending.sort(Comparator.comparing(source -> source.band > source.sent.width()));
        for (PricedItem source : sending) {
            source.sending = false;
            Band band = source.hasValue() ? SafeRange.bandFor(source) : Band.EXACT;
            if (!band.equals(source.sent)) {
                source.sent = band;
                source.band = band.width();
                credit--;
                bands.accept(source.name, band);
            }
        }
        sending.clear();
    }

    private void send(PricedItem source) {
        if (!source.sending) {
            source.sending = true;
            sending.add(source);
        }
    }

    private void markStale(Constraint constraint) {
        if (!constraint.stale) {
            constraint.stale = true;
            stale.add(constraint);
        }
    }

    private void changeCompleteness(PricedItem source, int change) {
        stated -= change;
        for (int index = 0; index < source.readers.size(); index++) {
            Constraint constraint = source.readers.query(index);
            constraint.missing += change;
            if (constraint.missing == Math.max(0, change)) {
                countIncomplete(constraint, change);
                markStale(constraint);
                solveDue |= incomplete == 0 && constraint.price == 0;
            }
        }
    }

    private void countIncomplete(Constraint constraint, int change) {
        incomplete += change;
        for (PricedItem source : constraint.sources) {
            source.incompleteReaders += change;
        }
    }

    private void detach(Constraint constraint) {
        constraint.stale = false;
        totalSize -= constraint.formula.size();
        if (constraint.missing > 0) {
            countIncomplete(constraint, -1);
        }
        for (PricedItem source : constraint.sources) {
            source.readers.remove(constraint);
            source.readersSize -= constraint.formula.size();
            if (source.readers.size() == 0) {
                source.band = 0;
                send(source);
                forgetIfUnused(source);
            }
        }
    }

    private void forgetIfUnused(PricedItem source) {
        if (source.readers.size() == 0 && !source.hasValue()) {
            sources.remove(source.name);
        }
    }

    private PricedItem source(String item) {
        return sources.computeIfAbsent(item, PricedItem::new);
    }
}
