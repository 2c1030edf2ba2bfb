package io.polyband.coordinator;

import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import org.jspecify.annotations.Nullable;

/** One row's part in one aggregate. */
final class RowTerm extends Term {
    static final int OUTSIDE = -1;

    final Aggregates owner;
    final Aggregates.Row row;
    final int aggregate;

    /** The term with its cells filled in, kept since every trade has its instance written out. */
    final Expression opened;

    /** Its place in the aggregate's fold, or {@link #OUTSIDE} while it is skipped or has yet to be looked at. */
    int place = OUTSIDE;

    /** The states of its inputs that count for the instance, as bits. */
    int states;

    boolean skipped;
    boolean dirty;
    boolean statesChanged = true;

    RowTerm(Aggregates owner, Aggregates.Row row, int aggregate, Expression opened, Formula formula, Input[] inputs) {
        super(formula, inputs);
        this.opened = opened;
        this.owner = owner;
        this.row = row;
        this.aggregate = aggregate;
    }

    @Override
    @Nullable
    StandingQuery moved(Input.State before, Input.State after) {
        statesChanged |= before != after;
        return owner.moved(this);
    }

    boolean lacksAnItem() {
        return enclosure.formula().lacks(slot -> inputs[slot].isIn(Input.MISSING));
    }

    /** A skipped row's items do not matter, unless it may be wrong to skip it. */
    int presentStates() {
        int all = 0;
        for (Input input : inputs) {
            all |= input.state().bit();
        }
        int matter = skipped
                ? Input.State.DOUBTED.bit()
                : enclosure.lacksAnItem() ? Input.MISSING | Input.UNSURE : Input.UNSURE;
        return all & matter;
    }
}
