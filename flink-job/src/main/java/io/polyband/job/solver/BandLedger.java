package io.polyband.job.solver;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.record.BandRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends bands, and sends them again until the sources are seen to keep them. Each statement shows the band that its
 * source has, so a band that was lost, or overtaken by a wrong one, is noticed without any acknowledgement.
 *
 * <p>Thread-safe. No lock is held while the channel blocks.
 */
public final class BandLedger {
    private static final long FIRST_RETRY_MS = 2_000;
    private static final long LONGEST_RETRY_MS = 60_000;

    private static final class Entry {
        final String item;
        Band band = Band.EXACT;

        @Nullable
        Statement stated;

        long retryAt;
        long retryAfter = FIRST_RETRY_MS;

        Entry(String item) {
            this.item = item;
        }
    }

    private final BandChannel channel;
    private final LongSupplier wall;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<Entry> doubtful = new LinkedHashSet<>();
    private long order;
    private long sent;
    private long run;

    public BandLedger(BandChannel channel, LongSupplier wall) {
        this.channel = channel;
        this.wall = wall;
    }

    /** Says which run the bands are chosen in. */
    public synchronized void enter(long number) {
        run = number;
    }

    public void send(String item, Band band, long ts) {
        channel.send(assign(item, band, ts));
    }

    /** Sends band 0 to every item that has another. */
    void withdrawAll(long ts) {
        itemsWithBands().forEach(item -> send(item, Band.EXACT, ts));
    }

    public synchronized void hear(Statement statement) {
        Entry entry = entries.computeIfAbsent(statement.item(), Entry::new);
        entry.stated = statement;
        double expected = entry.band.at(statement.value());
        if (statement.kind() == Statement.Kind.WITHDRAWN) {
            doubtful.remove(entry);
            entries.remove(entry.item);
        } else if (statement.band() > expected || (statement.isRefresh() && statement.band() < expected)) {
            doubtful.add(entry);
        } else if (statement.band() == expected) {
            doubtful.remove(entry);
            entry.retryAfter = FIRST_RETRY_MS;
        }
    }

    /** Sends again each band that is overdue. */
    public void retry(long ts) {
        overdue(ts).forEach(channel::send);
    }

    synchronized long sent() {
        return sent;
    }

    private synchronized List<String> itemsWithBands() {
        return entries.values().stream()
                .filter(entry -> !entry.band.equals(Band.EXACT))
                .map(entry -> entry.item)
                .toList();
    }

    private synchronized BandRecord assign(String item, Band band, long ts) {
        Entry entry = entries.computeIfAbsent(item, Entry::new);
        entry.band = band;
        entry.retryAfter = FIRST_RETRY_MS;
        doubtful.remove(entry);
        return record(entry, ts);
    }

    private synchronized List<BandRecord> overdue(long ts) {
        List<BandRecord> again = new ArrayList<>();
        long now = wall.getAsLong();
        for (Entry entry : List.copyOf(doubtful)) {
            if (entry.retryAt <= now) {
                entry.retryAfter = Math.min(2 * entry.retryAfter, LONGEST_RETRY_MS);
                doubtful.remove(entry);
                again.add(record(entry, ts));
            }
        }
        return again;
    }

    /** A tighter band is in doubt until it is stated. A looser one is only once a refresh comes without it. */
    private BandRecord record(Entry entry, long ts) {
        if (entry.stated != null && entry.stated.band() > entry.band.at(entry.stated.value())) {
            doubtful.add(entry);
        }
        long now = wall.getAsLong();
        entry.retryAt = now + entry.retryAfter;
        order = Math.max(order + 1, now * 1000);
        sent++;
        return new BandRecord(entry.item, entry.band, order, ts, run);
    }
}
