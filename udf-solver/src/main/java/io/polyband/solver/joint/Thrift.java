package io.polyband.solver.joint;

import static java.util.Objects.requireNonNull;

import io.polyband.filter.Statement;
import org.jspecify.annotations.Nullable;

/** Decides whether a band is worth the message that carries it. */
final class Thrift {
    /** For how many memories a new band is expected to pay. */
    static final double HORIZON = 0.55;

    /** Band messages may exceed the ticks that they have saved by this share of the refreshes. */
    private static final double ALLOWANCE = 0.02;

    /** Messages saved against sending every change. While it is negative, no band is loosened. */
    private double credit;

    void earn(@Nullable Statement before, Statement statement) {
        // A source that filters for itself does not tell what it has kept back. With a band, it is taken to be one
        // tick.
        int unseen = before != null && before.metered() && before.band() > 0 ? 1 : 0;
        credit += before == null ? 2 : statement.changes() + unseen - 1 + ALLOWANCE;
    }

    void spend(int messages) {
        credit -= messages;
    }

    /** Whether the ideal band beats the one in force, counting refreshes and the load on the item's queries. */
    boolean isWorthChanging(PricedItem source) {
        double current = Math.min(source.sent.at(source.value), source.elsewhere.band());
        double ideal = source.idealBand;
        if (ideal == current || (ideal > current && credit < 0)) {
            return false;
        }
        if (current == 0 && !source.movement.isKnown()) {
            return true;
        }
        double gain = source.movement.messages(current)
                - source.movement.messages(ideal)
                + source.price() * (current - ideal);
        return HORIZON * gain > (ideal > current ? 1 : Repair.TIGHTENING_COST);
    }

    /** Whether a source that has narrowed its own band should be given a range around its new value. */
    boolean isWorthRestoring(PricedItem source) {
        double own = source.sent.at(source.value);
        // Another shard may have asked it to narrow faster.
        double current =
                source.shared ? Math.min(own, requireNonNull(source.statement).band()) : own;
        return own < source.band
                && credit >= 0
                && HORIZON * (source.movement.messages(current) - source.movement.messages(source.band)) > 1;
    }
}
