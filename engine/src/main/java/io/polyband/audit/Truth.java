package io.polyband.audit;

import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.List;

/** An interval that holds the true value of one version of a query or instance. What lies outside it is provably false. */
interface Truth {
    /** How much can be said of the true value. */
    enum Kind {
        DEFINED,
        UNDEFINED,
        /** The formula is undefined in part of the interval at most. */
        UNDECIDABLE,
        /** An item's newest tick cannot be told. */
        LOST
    }

    /** Takes the new state of one of its {@link #items}. Call {@link #settle} before asking anything. */
    default void move(int slot) {}

    default void settle() {}

    /** The items whose ticks it must be told of, by slot. */
    default List<AuditedItem> items() {
        return List.of();
    }

    Query query();

    String digest();

    Kind kind();

    /** The formula at the ticks' values. Like the interval's ends, it is NaN unless the truth is defined. */
    double value();

    double low();

    double high();

    default Alert.Verdict verdict(Alert alert) {
        return alert.judge(low(), high());
    }

    boolean restsOnLateTickSince(long ts);
}
