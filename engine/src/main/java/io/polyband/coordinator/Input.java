package io.polyband.coordinator;

import io.polyband.filter.Statement;
import io.polyband.query.Readers;
import org.jspecify.annotations.Nullable;

/** An item as the coordinator sees it: its statement in force, and the formulas that read it. */
final class Input {

    /** What an item's statement is good for. */
    enum State {
        ABSENT,
        INVALID,
        /** It has no value, but may have had a tick that was lost or refused. */
        DOUBTED,
        LOST,
        BEHIND,
        STALE,
        FRESH;

        int bit() {
            return 1 << ordinal();
        }
    }

    static final int MISSING = State.ABSENT.bit() | State.INVALID.bit() | State.DOUBTED.bit();
    static final int UNSURE = State.DOUBTED.bit() | State.LOST.bit() | State.BEHIND.bit() | State.STALE.bit();

    final String name;

    /** The formulas that follow each of its statements in their trees, if there are any. */
    @Nullable
    Readers<Term> readers;

    /** Those that are screened, if there are any. */
    Screen.@Nullable Column column;

    private State state = State.ABSENT;
    private @Nullable Statement statement;

    Input(String name) {
        this.name = name;
    }

    void accept(Statement next) {
        statement = next.withItem(name);
        state = switch (next.kind()) {
            // An item may be let go for lack of room while a row still reads it.
            case WITHDRAWN -> isRead() && state == State.DOUBTED ? State.DOUBTED : State.ABSENT;
            case LOST -> next.hasValue() ? State.LOST : State.DOUBTED;
            case BEHIND -> next.hasValue() ? State.BEHIND : State.DOUBTED;
            case STALE -> next.hasValue() ? State.STALE : State.INVALID;
            case REFRESH, NOTICE -> next.hasValue() ? State.FRESH : State.INVALID;
        };
    }

    boolean isIn(int states) {
        return (state.bit() & states) != 0;
    }

    boolean isRead() {
        return readers != null || column != null;
    }

    /** Whether the filter will say more of it, or has not said that it will not. */
    boolean isStated() {
        return statement != null && statement.kind() != Statement.Kind.WITHDRAWN;
    }

    State state() {
        return state;
    }

    @Nullable
    Statement statement() {
        return statement;
    }

    boolean hasBand() {
        return statement != null && statement.band() > 0;
    }
}
