package io.polyband.clock;

import java.util.List;

/**
 * Tells readers how to pace themselves. It keeps a copy of the clock from a sample of their reports, which answers
 * sooner than the real one could. A copy that fell behind would pause them for good, as it would take late ticks for
 * timely ones, so it also follows the real clock. Not thread-safe.
 */
public final class Pacer {
    private final TickClock copy;
    private boolean started;

    /** Unless it is {@code started}, it holds all readers back until it has heard of the real clock. */
    public Pacer(long idleAfter, boolean started) {
        copy = new TickClock(idleAfter);
        this.started = started;
    }

    /** Hears that the job has started, and where its clock stands. */
    public void follow(long time) {
        started = true;
        copy.skipTo(time);
    }

    public Pacing answer(Progress progress) {
        copy.update(progress);
        List<Integer> idle = progress.partitions().stream()
                .map(Progress.Partition::rank)
                .filter(copy::isIdle)
                .toList();
        return new Pacing(started, copy.time(), idle);
    }
}
