package io.polyband.audit;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.expression.MeanValueForm;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.List;
import java.util.function.Function;

/**
 * An interval that holds one definition's true value. It is as wide as rounding and the sources' own bands make it, so
 * whatever lies outside it is provably not the truth. A tick costs the terms that hold its item.
 */
final class Truth {
    /** How much can be said of the true value. */
    enum Kind {
        DEFINED,
        UNDEFINED,
        /** The formula is undefined in part of the interval at most. */
        UNDECIDABLE,
        /** An item's newest tick cannot be told. */
        LOST
    }

    private final Query query;
    private final List<AuditedItem> items;
    private final Enclosure enclosure;
    private final boolean repeatsAnItem;
    private final MeanValueForm form;
    private final AuditedItem.State[] states;
    private final int[] itemsByState = new int[AuditedItem.State.values().length];
    private Kind kind = Kind.UNDEFINED;
    private double low = Double.NaN;
    private double high = Double.NaN;

    /** Starts from the items as they are now. {@code form} is scratch space. */
    Truth(Query query, Function<String, AuditedItem> itemNamed, MeanValueForm form) {
        Formula formula = query.compile();
        this.query = query;
        this.form = form;
        items = formula.items().stream().map(itemNamed).toList();
        enclosure = new Enclosure(formula);
        repeatsAnItem = formula.repeatsAnItem();
        states = new AuditedItem.State[items.size()];
        for (int slot = 0; slot < states.length; slot++) {
            states[slot] = items.get(slot).state;
            itemsByState[states[slot].ordinal()]++;
            move(slot);
        }
        settle();
    }

    /** Takes an item's new state. Call {@link #settle} before asking anything. */
    void move(int slot) {
        AuditedItem item = items.get(slot);
        if (states[slot] != item.state) {
            itemsByState[states[slot].ordinal()]--;
            itemsByState[item.state.ordinal()]++;
            states[slot] = item.state;
        }
        enclosure.move(slot, item.value, item.value - item.band, item.value + item.band);
    }

    void settle() {
        low = Double.NaN;
        high = Double.NaN;
        if (has(AuditedItem.State.LOST)) {
            kind = Kind.LOST;
        } else if (!enclosure.isDefined()) {
            boolean certain = has(AuditedItem.State.MISSING)
                    || (!has(AuditedItem.State.BANDED) && !Double.isFinite(enclosure.value()));
            kind = certain ? Kind.UNDEFINED : Kind.UNDECIDABLE;
        } else if (repeatsAnItem && has(AuditedItem.State.BANDED)) {
            form.narrow(enclosure);
            define(form.low(), form.high());
        } else {
            define(enclosure.low(), enclosure.high());
        }
    }

    Query query() {
        return query;
    }

    /** The items that the formula reads, by slot. */
    List<AuditedItem> items() {
        return items;
    }

    Kind kind() {
        return kind;
    }

    /** The formula at the ticks' values. Like the interval's ends, it is NaN unless the truth is defined. */
    double value() {
        return kind == Kind.DEFINED ? enclosure.value() : Double.NaN;
    }

    double low() {
        return low;
    }

    double high() {
        return high;
    }

    Alert.Verdict verdict(Alert alert) {
        return alert.judge(low, high);
    }

    boolean restsOnLateTickSince(long ts) {
        return items.stream().anyMatch(item -> item.late && item.ts >= ts);
    }

    private void define(double least, double greatest) {
        kind = Kind.DEFINED;
        low = least;
        high = greatest;
    }

    private boolean has(AuditedItem.State state) {
        return itemsByState[state.ordinal()] > 0;
    }
}
