package io.polyband.filter;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** The validity of an item's last word: it is stale just after. */
    private static final long LAST_WORD_MS = 1;

    private static final class Item {
        final ItemFilter filter;
        long heartbeatDue;

        @Nullable
        Tick sent;

        Item(ItemFilter filter) {
            this.filter = filter;
        }
    }

    private final boolean device;
    private final long heartbeat;
    private final Consumer<Tick> out;
    private final Map<String, Item> items = new LinkedHashMap<>();
    private final Map<String, Band> bandsOfUnseenItems = new HashMap<>();
    private long time = Long.MIN_VALUE;
    private long nextHeartbeat = Long.MAX_VALUE;

    /** A filter whose items each speak at least every {@code heartbeat} milliseconds. */
    public SourceFilter(long heartbeat, Consumer<Tick> out) {
        this(false, heartbeat, out);
    }

    private SourceFilter(boolean device, long heartbeat, Consumer<Tick> out) {
        this.device = device;
        this.heartbeat = heartbeat;
        this.out = out;
    }

    /** A filter for items that share their records: one heartbeat states them all, and bands have three digits. */
    public static SourceFilter ofDevice(long heartbeat, Consumer<Tick> out) {
        return new SourceFilter(true, heartbeat, out);
    }

    /** The newest time that it has been given. */
    public long time() {
        return time;
    }

    /** For how many milliseconds a tick is valid, if its source has this heartbeat. */
    public static long validity(long heartbeat) {
        return HEARTBEATS_OF_VALIDITY * heartbeat;
    }

    /** Refuses a tick from before the filter's time, as what was said of that time cannot be mended. */
    public void requireInOrder(String name, long ts) {
        if (ts < time) {
            throw new IllegalArgumentException("values must come in time order, and one of '%s' at %s follows %s"
                    .formatted(name, Instant.ofEpochMilli(ts), Instant.ofEpochMilli(time)));
        }
    }

    /** Takes a tick that is {@linkplain #requireInOrder in order}. */
    public void offer(String name, long ts, double value) {
        requireInOrder(name, ts);
        advance(ts);
        Item item = items.get(name);
        if (item == null) {
            item = new Item(new ItemFilter(name, device));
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
            boolean all = device && items.values().stream().anyMatch(item -> item.heartbeatDue <= now);
            nextHeartbeat = Long.MAX_VALUE;
            for (Item item : items.values()) {
                if (all || item.heartbeatDue <= now) {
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

    /** While the time cannot move: each item's last tick again, made valid for three heartbeats after {@code until}. */
    public List<Tick> renewals(long until) {
        return items.values().stream()
                .map(item -> Objects.requireNonNull(item.sent))
                .map(sent -> new Tick(
                        sent.item(),
                        sent.ts(),
                        sent.value(),
                        sent.band(),
                        Math.max(until, time) - sent.ts() + validity(heartbeat)))
                .toList();
    }

    /** Makes every item stale from now on. They speak again with the next {@link #resend} or change. */
    public void signOff() {
        items.values().forEach(this::signOff);
    }

    /** Makes an item stale from now on, and forgets it. */
    public void retire(String name) {
        Item item = items.remove(name);
        if (item != null) {
            signOff(item);
        }
    }

    private void signOff(Item item) {
        Statement last = item.filter.restate(time);
        out.accept(new Tick(last.item(), time, last.value(), last.band(), LAST_WORD_MS));
    }

    private void send(Item item, @Nullable Statement statement, long now) {
        if (statement != null) {
            item.heartbeatDue = now + heartbeat;
            nextHeartbeat = Math.min(nextHeartbeat, item.heartbeatDue);
            long validFor = now - statement.ts() + validity(heartbeat);
            item.sent = new Tick(statement.item(), statement.ts(), statement.value(), statement.band(), validFor);
            out.accept(item.sent);
        }
    }
}
