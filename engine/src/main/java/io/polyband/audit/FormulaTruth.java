package io.polyband.audit;

import io.polyband.expression.Enclosure;
import io.polyband.expression.Formula;
import io.polyband.expression.MeanValueForm;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import java.util.List;
import java.util.function.Function;

/**
 * The truth of a plain query. It is as wide as rounding and the sources' own bands make it, so
 * whatever lies outside it is provably not the truth. A tick costs the terms that hold its item.
 */
final class FormulaTruth implements Truth {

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
    FormulaTruth(Query query, Function<String, AuditedItem> itemNamed, MeanValueForm form) {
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

    @Override
    public void move(int slot) {
        AuditedItem item = items.get(slot);
        if (states[slot] != item.state) {
            itemsByState[states[slot].ordinal()]--;
            itemsByState[item.state.ordinal()]++;
            states[slot] = item.state;
        }
        enclosure.move(slot, item.value, item.value - item.band, item.value + item.band);
    }

    @Override
    public void settle() {
        low = Double.NaN;
        high = Double.NaN;
        if (has(AuditedItem.State.LOST)) {
            kind = Kind.LOST;
        } else if (!enclosure.isDefined()) {
            boolean certain = (has(AuditedItem.State.MISSING)
                            && (enclosure.lacksAnItem() || !enclosure.formula().chooses()))
                    || (!has(AuditedItem.State.BANDED) && !Double.isFinite(enclosure.value()));
            kind = certain ? Kind.UNDEFINED : Kind.UNDECIDABLE;
        } else if (repeatsAnItem && has(AuditedItem.State.BANDED)) {
            form.narrow(enclosure);
            define(form.low(), form.high());
        } else {
            define(enclosure.low(), enclosure.high());
        }
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    public List<AuditedItem> items() {
        return items;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public double value() {
        return kind == Kind.DEFINED ? enclosure.value() : Double.NaN;
    }

    @Override
    public double low() {
        return low;
    }

    @Override
    public double high() {
        return high;
    }

    @Override
    public String digest() {
        return Digest.of(query);
    }

    @Override
    public boolean restsOnLateTickSince(long ts) {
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
