package io.polyband.cli.gateway;

import java.util.OptionalLong;

/**
 * Tells from the age of messages when a broker's queue may have overflowed, since a broker drops what does not fit without
 * a word. One for each connection. Not thread-safe.
 */
final class QueueWatch {
    /** A message that is older than this when it arrives has waited in the queue. A lull this long ends a backlog. */
    private static final long WAITED_MS = 1_000;

    /** The messages of a backlog come closer together than this. */
    private static final long LULL_MS = 10;

    /** The answers to an alarm are a load of their own, so under overload the next alarm waits this long. */
    private static final long BETWEEN_ALARMS_MS = 60_000;

    /** A little below the limit, as an earlier connection may have taken some of the backlog. */
    private final int nearlyFull;

    private boolean sinceConnecting = true;
    private long lastArrival;
    private long inARow;
    private volatile long lastWaited;
    private boolean alarmIsDue;
    private long quietUntil;

    QueueWatch(int queueLimit) {
        nearlyFull = queueLimit - queueLimit / 10;
    }

    /**
     * Hears of a message, whose time is that of its arrival if it has none.
     *
     * @return if messages may have been dropped: up to when no statement can be relied on, or 0 for all so far
     */
    OptionalLong hear(long ts, long now) {
        sinceConnecting &= inARow == 0 || now - lastArrival <= WAITED_MS;
        lastArrival = now;
        boolean waited = now - ts > WAITED_MS;
        if (waited) {
            lastWaited = now;
        }
        if (waited || (ts == now && (sinceConnecting || inARow > 0))) {
            // What the broker kept for an absent gateway may be all that ever comes, so this does not wait for its end.
            return ++inARow == nearlyFull && sinceConnecting ? OptionalLong.of(now) : OptionalLong.empty();
        }
        alarmIsDue |= inARow >= nearlyFull;
        sinceConnecting = false;
        inARow = 0;
        if (!alarmIsDue || now < quietUntil) {
            return OptionalLong.empty();
        }
        alarmIsDue = false;
        quietUntil = now + BETWEEN_ALARMS_MS;
        return OptionalLong.of(0);
    }

    /** Whether a backlog is arriving. Any thread may ask. */
    boolean isBehind(long now) {
        return now - lastWaited <= LULL_MS;
    }
}
