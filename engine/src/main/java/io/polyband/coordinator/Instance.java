package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Result.Fault;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Operation;
import io.polyband.family.Family;
import io.polyband.family.RowChange;
import io.polyband.input.BadInputException;
import io.polyband.query.Alert;
import io.polyband.query.From;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One instance of a family: its rows, what they agree on, and what is wrong with them. Not thread-safe. */
final class Instance {
    /** What only some instances have. The others are kept small, as a shard may hold millions. */
    private static final class Details {
        /** For each shared column, how many rows have each cell. */
        final Map<String, Map<String, Integer>> tallies = new HashMap<>(0);

        final Map<String, Integer> faults = new LinkedHashMap<>(0);
        Map<String, String> agreed = Map.of();

        @Nullable
        Aggregates aggregates;

        @Nullable
        Flat flat;

        long advisedVersion = -1;
    }

    /** The instance as one formula, for the mean-value form. */
    private record Flat(long version, Formula formula) {}

    final OpenFamily open;
    final List<String> keys;
    final boolean overLimit;

    /** How often rows have been added, less how often they have been taken away. */
    int rows;

    @Nullable
    StandingQuery standing;

    /** Whether it is listed as having had rows come or go in this step. */
    boolean changed;

    /** Whether the solver has yet to hear of its outer formula and thresholds. */
    boolean unadvised;

    private @Nullable Details details;

    Instance(OpenFamily open, List<String> keys, boolean overLimit, Inputs inputs) {
        this.open = open;
        this.keys = keys;
        this.overLimit = overLimit;
        if (!overLimit && !family().aggregates().isEmpty()) {
            details().aggregates = new Aggregates(this, family(), inputs);
        }
    }

    Family family() {
        return open.family;
    }

    @Nullable
    Aggregates aggregates() {
        return details == null ? null : details.aggregates;
    }

    void change(RowChange row) {
        int by = row.adds() ? 1 : -1;
        rows += by;
        if (overLimit) {
            return;
        }
        if (row.fault() != null) {
            tally(details().faults, row.fault(), by);
            return;
        }
        for (String column : family().shared()) {
            tally(
                    details().tallies.computeIfAbsent(column, first -> new HashMap<>(2)),
                    family().comparable(row.cells(), column),
                    by);
        }
        Aggregates aggregates = aggregates();
        if (aggregates != null) {
            aggregates.change(row.cells(), by);
        }
    }

    /** Finds what the rows now agree on. Returns whether that, and so the outer formula or a threshold, has changed. */
    boolean agree() {
        if (details == null) {
            return false;
        }
        Map<String, String> agreed = new HashMap<>();
        details.tallies.forEach((column, cells) -> {
            if (cells.size() == 1) {
                agreed.put(column, cells.keySet().iterator().next());
            }
        });
        boolean differs = !agreed.equals(details.agreed);
        details.agreed = Map.copyOf(agreed);
        details.flat = differs ? null : details.flat;
        return differs;
    }

    /** The outer formula; a constant while there can be none. */
    Expression outer() {
        Map<String, String> cells = cells();
        try {
            return overLimit || !cells.keySet().containsAll(family().outerColumns())
                    ? undefined()
                    : family().outer(cells);
        } catch (BadInputException e) {
            // A key is at fault, and so are all rows.
            return undefined();
        }
    }

    List<Alert> alerts() {
        try {
            return family().alerts(cells());
        } catch (BadInputException e) {
            return family().query().alerts();
        }
    }

    /** Why it can have no value whatever its items do, or null. */
    @Nullable
    Fault obstacle() {
        From from = family().from();
        if (overLimit) {
            return fault("the family has reached its limit of %d instances in this shard (max-instances)"
                    .formatted(from.maxInstances()));
        }
        if (details == null) {
            return family().shared().isEmpty() ? null : disagreement(family().outerColumns());
        }
        if (!details.faults.isEmpty()) {
            return fault(details.faults.keySet().iterator().next());
        }
        if (details.aggregates != null && details.aggregates.isOverLimit()) {
            return fault("the instance has more than its limit of %d rows (max-rows)".formatted(from.maxRows()));
        }
        return disagreement(family().outerColumns());
    }

    /** Why a threshold is not known, or null. */
    @Nullable
    Fault remark(List<Alert> alerts) {
        for (Alert alert : alerts) {
            if (Double.isNaN(alert.threshold())) {
                Fault cause = disagreement(family().shared());
                return fault("the threshold of '%s' is not known: %s"
                        .formatted(alert.name(), cause == null ? "its formula is undefined" : cause.reason()));
            }
        }
        return null;
    }

    Result.Rows describe() {
        Map<String, String> named = keys.size() == 1 ? Map.of(family().keys().get(0), keys.get(0)) : named();
        Aggregates aggregates = aggregates();
        return aggregates != null && family().from().skips() ? aggregates.describe(named) : new Result.Rows(named);
    }

    /** The instance as a plain formula over the rows that count now. */
    Expression writtenOut() {
        return writtenOut(outer());
    }

    /** That formula compiled, or null if it is known to repeat no item and a new look would cost too much. */
    @Nullable
    Formula flat(Aggregates aggregates) {
        Flat flat = details().flat;
        boolean outdated = flat == null
                || (flat.version() != aggregates.version
                        && (flat.formula().repeatsAnItem()
                                || Byte.SIZE * Byte.SIZE * (aggregates.version - flat.version())
                                        >= flat.formula().size()));
        if (outdated) {
            flat = new Flat(aggregates.version, Formula.of(writtenOut()));
            details().flat = flat;
        }
        return requireNonNull(flat).formula().repeatsAnItem() ? flat.formula() : null;
    }

    /** Whether the rows have changed since the solver last heard of them. */
    boolean hasUnadvisedRows() {
        return details != null && details.aggregates != null && details.aggregates.version != details.advisedVersion;
    }

    void markAdvised() {
        unadvised = false;
        if (details != null && details.aggregates != null) {
            details.advisedVersion = details.aggregates.version;
            details.aggregates.payForWritingOut();
        }
    }

    private Expression writtenOut(Expression node) {
        int aggregate = node instanceof Expression.Item item ? family().aggregateOf(item.name()) : -1;
        return aggregate < 0
                ? node.map(this::writtenOut)
                : requireNonNull(aggregates()).writtenOut(aggregate);
    }

    private @Nullable Fault disagreement(Collection<String> columns) {
        for (String column : columns) {
            if (!family().keys().contains(column) && (details == null || !details.agreed.containsKey(column))) {
                return fault(
                        rows == 0
                                ? "there is no row to give {" + column + "}"
                                : "{" + column + "} is not the same in all of the instance's rows");
            }
        }
        return null;
    }

    private Map<String, String> named() {
        Map<String, String> named = new LinkedHashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            named.put(family().keys().get(index), keys.get(index));
        }
        return named;
    }

    private Map<String, String> cells() {
        Map<String, String> cells = named();
        cells.putAll(details == null ? Map.of() : details.agreed);
        return cells;
    }

    private Details details() {
        details = details == null ? new Details() : details;
        return details;
    }

    private static Expression undefined() {
        return new Expression.Call(Operation.LN, new Expression.Constant(0));
    }

    private static Fault fault(String reason) {
        return new Fault(reason, List.of());
    }

    private static void tally(Map<String, Integer> counts, String key, int by) {
        counts.merge(key, by, (count, more) -> count + more == 0 ? null : count + more);
    }
}
