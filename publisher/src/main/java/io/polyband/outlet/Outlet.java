package io.polyband.outlet;

import io.polyband.device.Advice;
import io.polyband.device.DeviceNames;
import io.polyband.device.Reporter;
import io.polyband.filter.SourceFilter;
import io.polyband.filter.Tick;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Reporter} against a clock and a {@link Link}. Thread-safe. */
public final class Outlet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Outlet.class);

    /** A heartbeat is stamped up to this long before it is sent, which is well within the default lateness. */
    private static final long UPKEEP_MS = 50;

    private static final Duration PATIENCE_OF_A_RECORDING = Duration.ofMinutes(2);

    /**
     * How it behaves.
     *
     * @param recorded whether the times are the caller's, and not the wall clock's
     * @param device whether it speaks to a gateway
     * @param together whether one heartbeat states all its items, which takes the fewest requests if they are few
     */
    public record Settings(Duration heartbeat, boolean recorded, boolean device, boolean together) {}

    private final Settings settings;
    private final Link link;
    private final SourceFilter filter;
    private final Reporter reporter;
    private final ScheduledExecutorService upkeep = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "polyband-publisher");
        thread.setDaemon(true);
        return thread;
    });
    private long wall;
    private long sent;

    /** Whether it has declared its items stale, and says nothing until the link has room. */
    private boolean signedOff;

    private Outlet(Settings settings, Link link) {
        this.settings = settings;
        this.link = link;
        long heartbeat = settings.heartbeat().toMillis();
        filter = settings.together()
                ? SourceFilter.ofDevice(heartbeat, this::send)
                : new SourceFilter(heartbeat, this::send);
        reporter = new Reporter(filter);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws, and ends with the executor.
    public static Outlet start(Settings settings, Link link) {
        Outlet outlet = new Outlet(settings, link);
        link.start(outlet::take);
        outlet.upkeep.scheduleWithFixedDelay(outlet::keepUp, UPKEEP_MS, UPKEEP_MS, TimeUnit.MILLISECONDS);
        return outlet;
    }

    /** Takes readings as of now. */
    public synchronized void publish(Map<String, Double> together) {
        require(false, together);
        reporter.offer(together, now());
        mindTheBacklog();
    }

    /** Takes a recording's readings. It waits while the link is full. */
    public synchronized void publish(Map<String, Double> together, long ts) {
        require(true, together);
        awaitRoom();
        reporter.offer(together, ts);
    }

    /** Says that no recorded value before {@code ts} will follow. */
    public synchronized void advanceTo(long ts) {
        require(true, Map.of());
        reporter.advance(ts);
    }

    /** While a recording's time stands still: says that its items are still alive at {@code until}. */
    public synchronized void renew(long until) {
        require(true, Map.of());
        for (Tick renewal : filter.renewals(until)) {
            sent++;
            link.renew(renewal, reporter.revision());
        }
    }

    /** How many statements it has made, heartbeats included. */
    public synchronized long sent() {
        return sent;
    }

    /** Waits for what has been sent, and throws if it did not arrive, or if a recording has lost any statement. */
    @Override
    public void close() {
        synchronized (this) {
            if (upkeep.isShutdown()) {
                return;
            }
            upkeep.shutdown();
            if (settings.device() && !settings.recorded()) {
                reporter.advance(now());
                filter.signOff();
            }
            signedOff = true;
        }
        link.close();
        link.loss().filter(loss -> settings.recorded()).ifPresent(loss -> {
            throw loss;
        });
    }

    private synchronized void take(Advice advice) {
        if (!settings.recorded()) {
            reporter.advance(now());
        }
        reporter.take(advice);
    }

    private synchronized void keepUp() {
        if (upkeep.isShutdown()) {
            return;
        }
        try {
            if (!settings.recorded()) {
                reporter.advance(now());
                mindTheBacklog();
            }
            link.keepUp();
        } catch (RuntimeException e) {
            LOG.warn("Cannot send heartbeats", e);
        }
    }

    /** A statement that is dropped would leave the one before it standing, so the items turn stale first. */
    private void mindTheBacklog() {
        if (!signedOff && link.isFull()) {
            LOG.warn("Too many statements wait, so the items are stale until they have been delivered");
            filter.signOff();
            signedOff = true;
        } else if (signedOff && !link.isFull()) {
            signedOff = false;
            filter.resend();
        }
    }

    private void awaitRoom() {
        try {
            for (long waited = 0; link.isFull(); waited += UPKEEP_MS) {
                if (waited > PATIENCE_OF_A_RECORDING.toMillis()) {
                    throw new UncheckedIOException(new IOException("the gateway takes no statements"));
                }
                wait(UPKEEP_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void send(Tick statement) {
        if (!signedOff) {
            sent++;
            link.send(statement, reporter.revision());
        }
    }

    /** The wall clock, but never going back. */
    private long now() {
        wall = Math.max(wall, System.currentTimeMillis());
        return wall;
    }

    private void require(boolean recorded, Map<String, Double> together) {
        if (settings.recorded() != recorded) {
            throw new IllegalStateException(
                    "values carry a time if, and only if, the publisher was built with ownTimes()");
        }
        if (upkeep.isShutdown()) {
            throw new IllegalStateException("the publisher is closed");
        }
        if (settings.device()) {
            together.keySet().forEach(DeviceNames::requireChannel);
        }
    }
}
