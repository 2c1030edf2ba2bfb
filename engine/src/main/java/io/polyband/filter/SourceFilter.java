package io.polyband.filter;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Filters ticks where they arise, before any network. Its time only moves forward, so it can decide on each tick at
 * once. What it sends are ticks that carry their band and a time of validity, which it renews with heartbeats.
 *
 * <p>Not thread-safe.
 */
public final class SourceFilter {
    /** The heartbeat of a source that sets none. */
    public static final Duration DEFAULT_HEARTBEAT = Duration.ofSeconds(20);

    /** A tick is valid for this many heartbeats, so that a slow one does not make the item stale. */
    private static final int HEARTBEATS_OF_VALIDITY = 3;

    private static final class Item {
        final ItemFilter filter;
        long heartbeatDue;

        Item(String name) {
            filter = new ItemFilter(name);
        }
    }

    private final long heartbeat;
    private final Consumer<Tick> out;
    private final Map<String, Item> items = new LinkedHashMap<>();
    private final Map<String, Band> bandsOfUnseenItems = new HashMap<>();
    private long time = Long.MIN_VALUE;
    private long nextHeartbeat = Long.MAX_VALUE;

    /** A filter whose items each speak at least every {@code heartbeat} milliseconds. */
    public SourceFilter(long heartbeat, Consumer<Tick> out) {
        this.heartbeat = heartbeat;
        this.out = out;
    }

    /** For how many milliseconds a tick is valid, if its source has this heartbeat. */
    public static long validity(long heartbeat) {
        return HEARTBEATS_OF_VALIDITY * heartbeat;
    }

    /** Takes a tick. One from before the filter's time is refused, as what was said of that time cannot be mended. */
    public void offer(String name, long ts, double value) {
        if (ts < time) {
            throw new IllegalArgumentException("values must come in time order, and one of '%s' at %s follows %s"
                    .formatted(name, Instant.ofEpochMilli(ts), Instant.ofEpochMilli(time)));
        }
        advance(ts);
        Item item = items.get(name);
        if (item == null) {
            item = new Item(name);
            items.put(name, item);
            Band band = bandsOfUnseenItems.remove(name);
            send(item, item.filter.onBand(ts, band == null ? Band.EXACT : band), ts);
        }
        send(item, item.filter.onValue(ts, value, false), ts);
    }

    public void apply(String name, Band band) {
        Item item = items.get(name);
        if (item == null) {
            bandsOfUnseenItems.put(name, band);
        } else {
            send(item, item.filter.onBand(time, band), time);
        }
    }

    /** Says that no earlier tick will come. A heartbeat that falls due on the way is sent first, valid throughout. */
    public void advance(long now) {
        if (now <= time) {
            return;
        }
        if (now >= nextHeartbeat) {
            nextHeartbeat = Long.MAX_VALUE;
            for (Item item : items.values()) {
                if (item.heartbeatDue <= now) {
                    send(item, item.filter.restate(time), now);
                }
                nextHeartbeat = Math.min(nextHeartbeat, item.heartbeatDue);
            }
        }
        time = now;
    }

    /** Sends every item again, for when records may have been lost. */
    public void resend() {
        items.values().forEach(item -> send(item, item.filter.restate(time), time));
    }

    private void send(Item item, @Nullable Statement statement, long now) {
        if (statement != null) {
            item.heartbeatDue = now + heartbeat;
            nextHeartbeat = Math.min(nextHeartbeat, item.heartbeatDue);
            long validFor = now - statement.ts() + validity(heartbeat);
            out.accept(new Tick(statement.item(), statement.ts(), statement.value(), statement.band(), validFor));
        }
    }
}
