package io.polyband.solver.joint;

import static java.util.Objects.requireNonNull;

import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.band.Quote;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses all bands together. After every {@link #plan}, each query's load is at most 1 over its items' ranges.
 *
 * <p>Two things change bands. When an item leaves its range, only its queries are measured again, and only as many
 * bands are cut as they need ({@link Repair}). Every few refreshes per item, the whole problem is solved again
 * ({@link Pricing}), and an item is sent its ideal band if that saves more messages than sending it costs.
 * Where other shards read its items too, that solve goes on step by step as their answers come.
 */
public final class JointPolicy implements Policy, Bargainer {
    /** In shares of the time between two solves: when a shard joins another's, and when it stops waiting for answers. */
    private static final double EARLIEST = 0.5;

    private static final double LATEST = 2;

    private final double resultCost;
    private final Map<String, PricedItem> sources = new LinkedHashMap<>();
    private final Map<Object, Constraint> constraints = new LinkedHashMap<>();
    private final List<Constraint> stale = new ArrayList<>();
    private final List<PricedItem> sending = new ArrayList<>();
    private final Thrift thrift = new Thrift();
    private final Cadence cadence = new Cadence();
    private final Sensitivity gauge = new Sensitivity();
    private final Repair repair = new Repair(gauge, this::send);

    private final Set<PricedItem> shared = new LinkedHashSet<>();

    /** The solve that is under way while shards bargain. */
    private @Nullable Pricing pricing;

    private boolean solved;
    private int incomplete;

    /** The size of the formulas that have become complete while others are not. */
    private long unpriced;

    private long recomputations;

    /** A policy to which one result costs as much as {@code resultCost} messages. */
    public JointPolicy(double resultCost) {
        this.resultCost = resultCost;
    }

    @Override
    public void put(Query query) {
        put(query.id(), query.compile(), query.bound());
    }

    /** Keeps a formula within a bound. Any key serves, so that one query can make several demands. */
    void put(Object key, Formula formula, Bound bound) {
        if (formula.items().isEmpty()) {
            drop(key);
            return;
        }
        cadence.addSize(formula.size());
        PricedItem[] read = formula.items().stream().map(this::source).toArray(PricedItem[]::new);
        Constraint constraint = new Constraint(formula, read, bound);
        for (int slot = 0; slot < read.length; slot++) {
            read[slot].readers.add(constraint, slot);
            read[slot].readersSize += formula.size();
            constraint.missing += read[slot].hasValue() ? 0 : 1;
        }
        if (constraint.missing > 0) {
            countIncomplete(constraint, 1);
        }
        Constraint replaced = constraints.put(key, constraint);
        if (replaced != null) {
            detach(replaced);
        }
        if (replaced == null || !constraint.inherit(replaced)) {
            cadence.change(formula.size());
        }
        markStale(constraint);
    }

    @Override
    public boolean reads(String item) {
        return bandOf(item) != null;
    }

    @Override
    public void remove(String id) {
        drop(id);
    }

    void drop(Object key) {
        Constraint removed = constraints.remove(key);
        if (removed != null) {
            detach(removed);
            cadence.change(removed.formula.size());
        }
    }

    @Override
    public double valueOf(String item) {
        PricedItem source = sources.get(item);
        return source == null ? Double.NaN : source.value;
    }

    /** The band that an item was last sent, or null if no formula here reads it. */
    @Nullable
    Band bandOf(String item) {
        PricedItem source = sources.get(item);
        return source == null || source.readers.size() == 0 ? null : source.sent;
    }

    @Override
    public void observe(Statement statement) {
        PricedItem source = source(statement.item());
        Statement before = source.statement;
        boolean hadValue = source.hasValue();
        source.statement = statement;
        source.value = statement.value();
        thrift.earn(before, statement);
        if (before != null) {
            source.movement.observe(before, statement);
            if (statement.isRefresh()) {
                cadence.refresh(source.readersSize);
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
            if (thrift.isWorthRestoring(source)) {
                send(source);
            }
        }
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        if (cadence.isUrgent() && incomplete < constraints.size()) {
            solveAtOnce();
        } else if (pricing == null && cadence.isDue(1)) {
            open();
        }
        if (pricing != null && (shared.isEmpty() || cadence.isDue(LATEST))) {
            pricing.finish();
            close();
        }
        boolean measured = false;
        for (Constraint constraint : stale) {
            if (constraint.stale && constraint.missing == 0 && constraint.hasBands()) {
                repair.enforce(constraint, Thrift.HORIZON);
                measured = true;
            }
            constraint.stale = false;
        }
        stale.clear();
        recomputations += solved || measured ? 1 : 0;
        solved = false;
        flush(bands);
    }

    @Override
    public Bargainer bargainer() {
        return this;
    }

    @Override
    public void share(String item) {
        PricedItem source = sources.get(item);
        if (source != null) {
            source.shared = true;
            shared.add(source);
        }
    }

    @Override
    public void invite() {
        if (pricing == null && cadence.isDue(EARLIEST)) {
            open();
        }
    }

    @Override
    public Map<String, Quote> quotes() {
        if (pricing == null) {
            return Map.of();
        }
        Map<String, Quote> quotes = new HashMap<>();
        shared.forEach(source -> quotes.put(source.name, source.readers.size() == 0 ? Quote.NONE : source.quote()));
        return quotes;
    }

    @Override
    public void hear(Map<String, Quote> elsewhere) {
        shared.forEach(source -> source.elsewhere = elsewhere.getOrDefault(source.name, source.elsewhere));
        if (pricing != null && pricing.step()) {
            close();
        }
    }

    @Override
    public long recomputations() {
        return recomputations;
    }

    /** Makes the next {@link #plan} solve the whole problem, due or not, so that a benchmark can time it. */
    public void solveAgain() {
        cadence.demand();
    }

    /** New queries cannot wait for other shards. Their items' first bands stand only until the shards have agreed. */
    private void solveAtOnce() {
        Pricing alone = open();
        if (!shared.isEmpty()) {
            shared.forEach(source -> source.provisional |= source.band == 0);
            alone.finish();
            alone.sources().forEach(this::adopt);
            constraints.values().forEach(this::markStale);
            pricing = alone.again();
        }
    }

    private Pricing open() {
        List<PricedItem> valued =
                sources.values().stream().filter(PricedItem::isWanted).toList();
        List<Constraint> complete = constraints.values().stream()
                .filter(constraint -> constraint.missing == 0)
                .toList();
        PricedItem.estimateMovement(valued, cadence.beginSolve(valued.size()));

        pricing = new Pricing(gauge, resultCost, valued, complete);
        return pricing;
    }

    private void close() {
        for (PricedItem source : requireNonNull(pricing).sources()) {
            if (source.isWanted()) {
                adopt(source);
            }
            source.provisional = false;
        }
        constraints.values().forEach(this::markStale);
        pricing = null;
        solved = true;
    }

    private void adopt(PricedItem source) {
        source.anchor = source.value;
        source.reach = source.idealReach;
        if (source.provisional || thrift.isWorthChanging(source)) {
            source.band = source.idealBand;
            send(source);
        } else if (source.elsewhere.band() < source.band) {
            source.band = source.elsewhere.band();
            source.yields = !source.sending;
            send(source);
        }
    }

    /** Sends tighter bands first, so that no query is overloaded in between. */
    private void flush(BiConsumer<String, Band> bands) {
        sending.sort(Comparator.comparing(source -> source.band > source.sent.width()));
        for (PricedItem source : sending) {
            source.sending = false;
            boolean follows = source.yields && source.band == source.elsewhere.band();
            source.yields = false;
            Band band = !source.hasValue()
                    ? Band.EXACT
                    : follows ? source.sent.within(Band.fixed(source.band)) : SafeRange.bandFor(source);
            if (!band.equals(source.sent)) {
                source.sent = band;
                source.band = band.width();
                thrift.spend(follows ? 0 : 1);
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
        cadence.addItems(-change);
        for (int index = 0; index < source.readers.size(); index++) {
            Constraint constraint = source.readers.query(index);
            constraint.missing += change;
            if (constraint.missing == Math.max(0, change)) {
                countIncomplete(constraint, change);
                markStale(constraint);
                unpriced += constraint.price == 0 ? constraint.formula.size() : 0;
            }
        }
        if (incomplete == 0) {
            cadence.change(unpriced);
            unpriced = 0;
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
        cadence.addSize(-constraint.formula.size());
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
            shared.remove(source);
        }
    }

    private PricedItem source(String item) {
        return sources.computeIfAbsent(item, PricedItem::new);
    }
}
