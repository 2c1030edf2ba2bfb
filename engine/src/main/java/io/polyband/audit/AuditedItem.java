package io.polyband.audit;

import io.polyband.filter.Tick;
import io.polyband.query.Readers;

/** What is known of an item's newest tick, and the queries that read it. */
final class AuditedItem {
    /** What the newest tick says. */
    enum State {
        EXACT,
        /** Its source filters for itself, and gave value ± band. */
        BANDED,
        /** There has been no tick, or the newest had no number. */
        MISSING,
        /** The newest tick cannot be told. */
        LOST
    }

    final Readers<AuditedQuery> readers = new Readers<>();
    State state;
    long ts = Long.MIN_VALUE;
    double value = Double.NaN;
    double band;
    boolean late;

    AuditedItem(boolean lost) {
        state = lost ? State.LOST : State.MISSING;
    }

    void take(Tick tick, boolean cameLate) {
        boolean isNumber = Double.isFinite(tick.value());
        ts = tick.ts();
        value = isNumber ? tick.value() : Double.NaN;
        band = tick.band();
        late = cameLate;
        state = !isNumber ? State.MISSING : band > 0 ? State.BANDED : State.EXACT;
    }

    void lose() {
        state = State.LOST;
        value = Double.NaN;
        late = false;
    }
}
