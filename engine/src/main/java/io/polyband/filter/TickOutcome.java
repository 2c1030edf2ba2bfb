package io.polyband.filter;

/** What became of a tick that was offered to a {@link Filter}. */
public enum TickOutcome {
    ON_TIME,
    LATE,
    TOO_FAR_BEHIND,
    DROPPED
}
