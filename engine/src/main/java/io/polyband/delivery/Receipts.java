package io.polyband.delivery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Holds each epoch back until its results have been delivered. Only the receipts themselves may be used from other
 * threads.
 */
public final class Receipts {
    private record Held(long epoch, AtomicInteger unsigned) {}

    private final Deque<Held> held = new ArrayDeque<>();
    private AtomicInteger unsigned = new AtomicInteger();

    /** Notes that results are on their way. Run the receipt once when they have arrived. */
    public Runnable issue() {
        unsigned.incrementAndGet();
        return unsigned::decrementAndGet;
    }

    /** Takes an epoch that follows all receipts issued so far. */
    public void hold(long epoch) {
        held.add(new Held(epoch, unsigned));
        unsigned = new AtomicInteger();
    }

    /** The newest epoch that need no longer be held, unless it has been returned before. */
    public OptionalLong release() {
        OptionalLong newest = OptionalLong.empty();
        while (!held.isEmpty() && held.peek().unsigned().get() == 0) {
            newest = OptionalLong.of(held.remove().epoch());
        }
        return newest;
    }
}
