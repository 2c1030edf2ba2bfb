package io.polyband.delivery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Holds each {@link Standing} back until the results before it have been delivered. Only the receipts themselves may be
 * used from other threads.
 */
public final class Receipts {
    private record Held(Standing standing, AtomicInteger unsigned) {}

    private final Deque<Held> held = new ArrayDeque<>();
    private AtomicInteger unsigned = new AtomicInteger();

    /** Notes that results are on their way. Run the receipt once when they have arrived. */
    public Runnable issue() {
        unsigned.incrementAndGet();
        return unsigned::decrementAndGet;
    }

    /** Takes a standing that follows all receipts issued so far. */
    public void hold(Standing standing) {
        held.add(new Held(standing, unsigned));
        unsigned = new AtomicInteger();
    }

    /** The newest standing that need no longer be held, unless it has been returned before. */
    public Optional<Standing> release() {
        Standing newest = null;
        while (!held.isEmpty() && held.peek().unsigned().get() == 0) {
            newest = held.remove().standing();
        }
        return Optional.ofNullable(newest);
    }
}
