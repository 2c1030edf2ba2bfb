package io.polyband.benchmark.speed;

import java.util.Locale;

/** A job whose throughput is measured. */
enum Case {
    READ,
    SQL,
    SQL_MINIBATCH,
    CONFLATE,
    EXACT,
    JOINT;

    /** Slow cases are timed once, and fast ones in every round. */
    boolean isSlow() {
        return isSql() || this == EXACT;
    }

    boolean isSql() {
        return this == SQL || this == SQL_MINIBATCH;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
