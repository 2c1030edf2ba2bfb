package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the bands that a {@link BandMerge} chooses, and sends them again until the sources are seen to keep them. Each
 * statement shows the band that its source has, so a band that was lost, or overtaken by a wrong one, is noticed without
 * any acknowledgement. Times are the wall clock's. Not thread-safe.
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

    private final BandMerge merge = new BandMerge();
    private final BiConsumer<String, Band> out;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<Entry> doubtful = new LinkedHashSet<>();

    /** A ledger whose bands go to {@code out}, which may lose them. */
    public BandLedger(BiConsumer<String, Band> out) {
        this.out = out;
    }

    public void accept(Proposal proposal) {
        merge.accept(proposal);
    }

    /** Hears an item's newest statement, and how many shards read it. */
    public void hear(Statement statement, int shards) {
        merge.hear(statement, shards);
        Entry entry = entries.computeIfAbsent(statement.item(), Entry::new);
        entry.stated = statement;
        double expected = entry.band.at(statement.value());
        if (shards == 0) {
            doubtful.remove(entry);
            entries.remove(entry.item);
        } else if (statement.band() == expected || !merge.hasChosen(entry.item)) {
            doubtful.remove(entry);
            entry.retryAfter = FIRST_RETRY_MS;
        } else if (statement.band() > expected || statement.isRefresh()) {
            doubtful.add(entry);
        }
    }

    /** Sends the bands that have changed. */
    public void decide(long now) {
        merge.decide((item, band) -> {
            Entry entry = entries.getOrDefault(item, new Entry(item));
            entry.band = band;
            entry.retryAfter = FIRST_RETRY_MS;
            send(entry, now);
        });
    }

    /** Sends again each band that is overdue. */
    public void retry(long now) {
        for (Entry entry : List.copyOf(doubtful)) {
            if (entry.retryAt <= now) {
                entry.retryAfter = Math.min(2 * entry.retryAfter, LONGEST_RETRY_MS);
                send(entry, now);
            }
        }
    }

    /** A tighter band is in doubt until it is stated. A looser one is only once a refresh comes without it. */
    private void send(Entry entry, long now) {
        doubtful.remove(entry);
        if (entry.stated != null && entry.stated.band() > entry.band.at(entry.stated.value())) {
            doubtful.add(entry);
        }
        entry.retryAt = now + entry.retryAfter;
        out.accept(entry.item, entry.band);
    }
}
