package io.polyband.coordinator;

import io.polyband.filter.Statement;
import io.polyband.query.Readers;
import org.jspecify.annotations.Nullable;

/** An item as the coordinator sees it: its statement in force, and the queries that read it. */
final class Input {

    /** What an item's statement is good for. */
    enum State {
        ABSENT,
        INVALID,
        LOST,
        BEHIND,
        STALE,
        FRESH
    }

    final String name;

    /** The queries that follow each of its statements in their trees. */
    final Readers<StandingQuery> readers = new Readers<>();

    /** Those that are screened, if there are any. */
    Screen.@Nullable Column column;

    private State state = State.ABSENT;
    private @Nullable Statement statement;

    Input(String name) {
        this.name = name;
    }

    void accept(Statement next) {
        statement = next;
        state = switch (next.kind()) {
            case WITHDRAWN -> State.ABSENT;
            case LOST -> State.LOST;
            case BEHIND -> State.BEHIND;
            case STALE -> State.STALE;
            case REFRESH, NOTICE -> State.FRESH;
        };
        if (state != State.ABSENT && !next.hasValue()) {
            state = State.INVALID;
        }
    }

    boolean isStale() {
        return state == State.LOST || state == State.BEHIND || state == State.STALE;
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
