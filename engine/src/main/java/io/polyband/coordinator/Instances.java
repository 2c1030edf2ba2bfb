package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import io.polyband.expression.Formula;
import io.polyband.family.Family;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
import io.polyband.input.Excerpt;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Makes and ends a shard's instances as their rows come and go. Not thread-safe. */
final class Instances {
    /** Where the instances' queries stand. */
    interface Stage {
        /** Starts a query, in place of the instance's earlier one if it had one. */
        StandingQuery begin(Instance instance, Query query, Formula formula);

        void end(StandingQuery query);

        void touch(StandingQuery query);
    }

    private final Inputs inputs;
    private final Stage stage;

    private final Map<Integer, OpenFamily> families = new HashMap<>();
    private final List<Instance> changed = new ArrayList<>();
    private final Set<Instance> changedLate = new HashSet<>();

    Instances(Inputs inputs, Stage stage) {
        this.inputs = inputs;
        this.stage = stage;
    }

    /** Takes a step's families and rows. A family that ends does so last, so each instance that it had is removed. */
    void take(List<FamilyChange> changes, List<RowChange> rows) {
        for (FamilyChange change : changes) {
            Query query = change.query();
            if (query != null) {
                OpenFamily open = new OpenFamily(change.number(), query, change.refused());
                families.put(change.number(), open);
                if (open.family.keys().isEmpty()) {
                    instance(open, List.of());
                }
            }
        }
        rows.forEach(this::take);
        changed.forEach(this::settle);
        changed.clear();
        changedLate.clear();
        for (FamilyChange change : changes) {
            if (change.query() == null) {
                requireNonNull(families.remove(change.number()))
                        .instances
                        .values()
                        .forEach(this::end);
            }
        }
    }

    boolean hasAny() {
        return !families.isEmpty();
    }

    private void take(RowChange row) {
        OpenFamily open = families.get(row.family());
        if (open == null) {
            return;
        }
        if (row.isDoubt()) {
            String before = open.doubt();
            open.doubts.merge(
                    requireNonNull(row.fault()),
                    row.adds() ? 1 : -1,
                    (count, more) -> count + more == 0 ? null : count + more);
            if (!Objects.equals(before, open.doubt())) {
                open.instances.values().forEach(this::list);
            }
            return;
        }
        int keys = open.family.keys().size();
        Instance instance = instance(
                open, keys == row.cells().size() ? row.cells() : row.cells().subList(0, keys));
        instance.change(row);
        if (row.late()) {
            changedLate.add(instance);
        }
    }

    private Instance instance(OpenFamily open, List<String> keys) {
        Instance instance = open.instances.get(keys);
        if (instance == null) {
            boolean overLimit = open.admitted >= open.family.from().maxInstances();
            open.admitted += overLimit ? 0 : 1;
            instance = new Instance(open, List.copyOf(keys), overLimit, inputs);
            open.instances.put(instance.keys, instance);
        }
        list(instance);
        return instance;
    }

    private void list(Instance instance) {
        if (!instance.changed) {
            instance.changed = true;
            changed.add(instance);
        }
    }

    private void settle(Instance instance) {
        instance.changed = false;
        StandingQuery standing = instance.standing;
        // One that came and went in this step begins all the same: an earlier run may have published it.
        if (instance.agree() || standing == null) {
            Family family = instance.family();
            Query query = family.query()
                    .instance(Excerpt.of(family.idOf(instance.keys), Query.MAX_NAME_LENGTH), null, instance.alerts());
            standing = stage.begin(instance, query, Formula.of(instance.outer()));
            instance.standing = standing;
            instance.unadvised = true;
        }
        Aggregates aggregates = instance.aggregates();
        if (instance.rows == 0 && !instance.keys.isEmpty()) {
            instance.open.instances.remove(instance.keys);
            instance.open.admitted -= instance.overLimit ? 0 : 1;
            end(instance);
        } else {
            if (aggregates != null) {
                aggregates.build();
            }
            standing.statesChanged = true;
            standing.touchedByLateTick |= changedLate.contains(instance);
            stage.touch(standing);
        }
    }

    private void end(Instance instance) {
        Aggregates aggregates = instance.aggregates();
        if (aggregates != null) {
            aggregates.end();
        }
        stage.end(requireNonNull(instance.standing));
    }
}
