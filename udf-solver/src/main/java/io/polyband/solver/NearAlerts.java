package io.polyband.solver;

import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.Readers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Keeps alerts decided under any policy. While a query's value is near a threshold, the policy is given a bound below
 * the distance to it. The bound moves in large steps, since each step costs messages.
 */
final class NearAlerts implements Policy {
    /** The bound is tightened when the distance falls below this many bounds. */
    private static final double TOO_NEAR = 1.25;

    /** A tightened bound is loosened when the distance exceeds this many of it. */
    private static final double TOO_FAR = 8;

    /** After either, the distance is this many bounds. */
    private static final double CLEARANCE = 3;

    /** A bound stays positive, even on the threshold itself. */
    private static final double LEAST_SHARE = 1e-9;

    /** A query with alerts. */
    private static final class Alerting {
        final Query query;
        final List<String> items;
        final Enclosure enclosure;

        /** The absolute bound that the policy has been given, or infinity while it has the query's own. */
        double cap = Double.POSITIVE_INFINITY;

        Alerting(Query query, Formula formula) {
            this.query = query;
            items = formula.items();
            enclosure = new Enclosure(formula);
        }
    }

    private final Policy policy;
    private final Map<String, Alerting> queries = new HashMap<>();
    private final Map<String, Readers<Alerting>> readers = new HashMap<>();
    private Set<Alerting> moved = new LinkedHashSet<>();

    NearAlerts(Policy policy) {
        this.policy = policy;
    }

    @Override
    public void put(Query query) {
        forget(query.id());
        policy.put(query);
        if (query.alerts().isEmpty()) {
            return;
        }
        Alerting alerting = new Alerting(query, query.compile());
        for (int slot = 0; slot < alerting.items.size(); slot++) {
            String item = alerting.items.get(slot);
            readers.computeIfAbsent(item, name -> new Readers<>()).add(alerting, slot);
            double value = policy.valueOf(item);
            alerting.enclosure.move(slot, value, value, value);
        }
        queries.put(query.id(), alerting);
        moved.add(alerting);
    }

    @Override
    public boolean reads(String item) {
        return policy.reads(item);
    }

    @Override
    public void remove(String id) {
        forget(id);
        policy.remove(id);
    }

    @Override
    public void observe(Statement statement) {
        policy.observe(statement);
        double value = statement.value();
        Readers<Alerting> reading = readers.get(statement.item());
        for (int index = 0; reading != null && index < reading.size(); index++) {
            reading.query(index).enclosure.move(reading.slot(index), value, value, value);
            moved.add(reading.query(index));
        }
    }

    @Override
    public void plan(long now, BiConsumer<String, Band> bands) {
        if (!moved.isEmpty()) {
            moved.forEach(this::adjust);
            moved = new LinkedHashSet<>(); // Clearing would cost as much as the set has ever held.
        }
        policy.plan(now, bands);
    }

    @Override
    public Bargainer bargainer() {
        return policy.bargainer();
    }

    @Override
    public long recomputations() {
        return policy.recomputations();
    }

    private void adjust(Alerting alerting) {
        double value = alerting.enclosure.value();
        if (!Double.isFinite(value)) {
            return;
        }
        double distance = Double.POSITIVE_INFINITY;
        for (Alert alert : alerting.query.alerts()) {
            distance = Math.min(distance, Math.abs(value - alert.threshold()));
        }
        double bound = alerting.query.bound().at(value);
        boolean capped = Double.isFinite(alerting.cap);
        if (distance >= TOO_NEAR * Math.min(bound, alerting.cap)
                && (!capped
                        || (distance <= Math.min(TOO_FAR * alerting.cap, CLEARANCE * bound)
                                && alerting.cap <= bound))) {
            return;
        }
        double cap = Math.max(distance / CLEARANCE, bound * LEAST_SHARE);
        cap = cap < bound ? cap : Double.POSITIVE_INFINITY;
        if (cap != alerting.cap) {
            alerting.cap = cap;
            policy.put(cap < bound ? alerting.query.withBound(Bound.absolute(cap)) : alerting.query);
        }
    }

    private void forget(String id) {
        Alerting alerting = queries.remove(id);
        if (alerting != null) {
            moved.remove(alerting);
            for (String item : alerting.items) {
                readers.computeIfPresent(item, (name, reading) -> {
                    reading.remove(alerting);
                    return reading.size() == 0 ? null : reading;
                });
            }
        }
    }
}
