package io.polyband.cli.client;

import io.polyband.cli.shell.Stop;
import io.polyband.filter.Tick;
import io.polyband.trace.TickReader;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Passes ticks from a reader to a sink. Reading may block for good, so it has a thread of its own, and the caller's
 * thread looks after silences and Ctrl-C.
 */
final class Feeding implements AutoCloseable {
    private static final Duration CHECK_EVERY = Duration.ofMillis(20);

    /** After Ctrl-C, a pipe that has been silent this long is empty. */
    private static final Duration DRAINED_AFTER = Duration.ofMillis(300);

    /** A writer that goes on after Ctrl-C is read for this long, or for more ticks than a pipe holds. */
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(2);

    private static final long PIPE_TICKS = 200_000;

    private final TickReader ticks;
    private final Pace pace;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile boolean stopping;
    private @Nullable Tick first;
    private boolean started;
    private boolean cutOff;
    private long count;

    /** Since when the reader has waited for its input, by {@link System#nanoTime}; null while it does anything else. */
    private @Nullable Long waitingSince;

    private long waitedSinceStop;

    Feeding(TickReader ticks, Pace pace) {
        this.ticks = ticks;
        this.pace = pace;
    }

    /** The first tick, or null if there is none. It comes before {@link #run}. */
    @Nullable
    Tick awaitFirst() {
        first = ticks.next();
        return first;
    }

    /**
     * Returns whether the ticks have ended, which they have not after a stop.
     *
     * @param piped whether ticks that are not read now are lost, so that a stop must take those that wait
     */
    boolean run(TickSink sink, boolean piped, Stop stop) {
        started = true;
        Thread reader = new Thread(() -> read(sink), "polyband-feed");
        reader.setDaemon(true);
        reader.start();
        while (!ended.isDone() && !stop.comesWithin(CHECK_EVERY)) {
            idle(sink);
        }
        stopping = piped;
        long limit = count() + PIPE_TICKS;
        while (piped && !ended.isDone() && mayHoldMore(limit)) {
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
        synchronized (this) {
            cutOff = true;
        }
        try {
            ended.getNow(null);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        return ended.isDone();
    }

    /** How many ticks the sink has been given. */
    synchronized long count() {
        return count;
    }

    /** Once it reads, only that thread can close the input. */
    @Override
    public void close() {
        if (!started) {
            ticks.close();
        }
    }

    private void read(TickSink sink) {
        try {
            try (ticks) {
                for (Tick tick = first; tick != null; tick = ticks.next()) {
                    arrived();
                    pace.awaitTurn(tick.ts(), ts -> advance(sink, ts), () -> stopping);
                    if (!pass(sink, tick)) {
                        return;
                    }
                }
            }
            ended.complete(null);
        } catch (RuntimeException | Error e) {
            ended.completeExceptionally(e);
        }
    }

    private synchronized void arrived() {
        waitedSinceStop += stopping ? Math.min(silence().toNanos(), DRAINED_AFTER.toNanos()) : 0;
        waitingSince = null;
    }

    private synchronized boolean pass(TickSink sink, Tick tick) {
        if (!cutOff) {
            sink.accept(tick);
            count++;
            waitingSince = System.nanoTime();
        }
        return !cutOff;
    }

    private synchronized void advance(TickSink sink, long ts) {
        if (!cutOff) {
            sink.advanceTo(ts);
        }
    }

    private synchronized void idle(TickSink sink) {
        if (waitingSince != null) {
            sink.idle(silence());
        }
    }

    private synchronized boolean mayHoldMore(long limit) {
        return count < limit
                && waitedSinceStop < LONGEST_DRAIN.toNanos()
                && silence().compareTo(DRAINED_AFTER) < 0;
    }

    private Duration silence() {
        return waitingSince == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - waitingSince);
    }
}
