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
 * Gives each item the narrowest band that any shard proposes, which is safe for all. While a shard that reads the item
 * has yet to propose, its band is only ever tightened.
 *
 * <p>It sends a band again until its source is seen to keep it. Each statement shows the band that its source has, so
 * one that was lost, or overtaken by a wrong one, is noticed without any acknowledgement. Times are the wall clock's.
 * Not thread-safe.
 */
public final class BandMerge {
    private static final int FIRST_RETRY_MS = 2_000;
    /** A source that filters for itself is further away, and other such sources may have to download each repeat. */
    private static final int FIRST_METERED_RETRY_MS = 10_000;

    private static final int LONGEST_RETRY_MS = 60_000;

    /** When a large fleet starts, bands are late because so many are under way. Sending all again would keep it so. */
    static final int MOST_RETRIES = 250;

    /** Longer than the merges of a job are apart in getting over one outage. */
    static final int CAUTION_MS = 5_000;

    /** A device cuts its band down to three digits, which takes less than this share off it. */
    private static final double ROUNDING_AT_SOURCE = 0.01;

    /** One shard's proposal, in a chain in the order of the shards. */
    private record Offer(int shard, Band band, @Nullable Offer next) {
        static @Nullable Offer with(@Nullable Offer chain, int shard, @Nullable Band band) {
            if (chain != null && chain.shard < shard) {
                return new Offer(chain.shard, chain.band, with(chain.next, shard, band));
            }
            Offer rest = chain != null && chain.shard == shard ? chain.next : chain;
            return band == null ? rest : new Offer(shard, band, rest);
        }
    }

    private static final class Item {
        final String name;

        @Nullable
        Offer offers;

        int shards;

        /** Of its newest statement. The band is NaN until there is one. */
        double statedValue;

        double statedBand = Double.NaN;

        /** Whether its source filters for itself. */
        boolean metered;

        /** Null until the first decision: after a restore the filter has a band that is not known here. */
        @Nullable
        Band chosen;

        long retryAt;
        int retryAfter = FIRST_RETRY_MS;

        Item(String name) {
            this.name = name;
        }
    }

    private final Map<String, Item> items = new HashMap<>();
    private final Set<Item> doubtful = new LinkedHashSet<>();
    private Set<Item> undecided = new LinkedHashSet<>();

    /** After a loss, when wider bands may be sent again. Null while they may. */
    private @Nullable Long cautiousUntil;

    /** Hears an item's newest statement, and how many shards read it. */
    public void hear(Statement statement, int shards) {
        Item item = named(statement.item());
        item.statedValue = statement.value();
        item.statedBand = statement.band();
        item.metered = statement.metered();
        if (item.shards == 0 && shards > 0) {
            // The filter forgets the band of an item that no shard reads, even for a moment.
            item.chosen = null;
        }
        if (item.shards != shards || shards == 0) {
            item.shards = shards;
            undecided.add(item);
        }
        double expected = item.chosen == null || shards == 0 ? item.statedBand : item.chosen.at(item.statedValue);
        if (item.statedBand <= expected && item.statedBand >= (item.metered ? 1 - ROUNDING_AT_SOURCE : 1) * expected) {
            doubtful.remove(item);
            item.retryAfter = FIRST_RETRY_MS;
            // A source that starts anew has lost its band, and is sent it at once.
            item.retryAt = item.metered ? 0 : item.retryAt;
        } else if (item.statedBand > expected || statement.isRefresh()) {
            doubtful.add(item);
        }
    }

    public void accept(Proposal proposal) {
        Item item = named(proposal.item());
        item.offers = Offer.with(item.offers, proposal.shard(), proposal.band());
        undecided.add(item);
    }

    /** Sends each band that has changed, in the order of the proposals. */
    public void decide(long now, BiConsumer<String, Band> out) {
        if (!undecided.isEmpty()) {
            undecided.forEach(item -> decide(item, now, out));
            undecided = new LinkedHashSet<>();
        }
    }

    /** Sends again the bands that have been overdue the longest. */
    public void retry(long now, BiConsumer<String, Band> out) {
        if (cautiousUntil != null && now >= cautiousUntil) {
            cautiousUntil = null;
            sendAll(now, out);
        }
        List<Item> overdue = doubtful.stream()
                .filter(item -> item.retryAt <= now)
                .limit(MOST_RETRIES)
                .toList();
        for (Item item : overdue) {
            item.retryAfter = Math.min(2 * item.retryAfter, LONGEST_RETRY_MS);
            send(item, now, out);
        }
    }

    /**
     * Sends every band again, for when any may have been lost. A wider one is safe only with the tighter ones, which
     * other merges may still be losing, so it waits for a later {@link #retry}.
     */
    public void resend(long now, BiConsumer<String, Band> out) {
        cautiousUntil = now + CAUTION_MS;
        sendAll(now, out);
    }

    private void sendAll(long now, BiConsumer<String, Band> out) {
        items.values().forEach(item -> send(item, now, out));
    }

    private Item named(String name) {
        Item known = items.get(name);
        return known != null ? known : items.computeIfAbsent(name.intern(), Item::new);
    }

    private void decide(Item item, long now, BiConsumer<String, Band> out) {
        if (item.shards == 0 && item.offers == null) {
            items.remove(item.name);
        }
        if (Double.isNaN(item.statedBand)) {
            return;
        }
        int offers = 0;
        Band narrowest = null;
        for (Offer offer = item.offers; offer != null; offer = offer.next()) {
            offers++;
            if (!offer.band().equals(Band.ANY)) {
                narrowest = narrowest == null ? offer.band() : narrowest.within(offer.band());
            }
        }
        Band kept = item.chosen == null ? Band.fixed(item.statedBand) : item.chosen;
        Band unread = item.metered ? Band.UNREAD : Band.EXACT;
        Band wanted = item.shards == 0
                ? unread
                : narrowest == null ? kept : item.metered ? ShortBands.of(narrowest) : narrowest;
        if (offers < item.shards) {
            if (wanted.at(item.statedValue) >= kept.at(item.statedValue)) {
                return;
            }
            wanted = wanted.within(kept);
        }
        boolean changed = !wanted.equals(kept) || (item.chosen == null && item.statedBand > 0);
        item.chosen = wanted;
        if (changed) {
            item.retryAfter = item.metered ? FIRST_METERED_RETRY_MS : FIRST_RETRY_MS;
            send(item, now, out);
        }
    }

    /** A tighter band is in doubt until it is stated. A looser one is only once a refresh comes without it. */
    private void send(Item item, long now, BiConsumer<String, Band> out) {
        doubtful.remove(item);
        if (item.chosen == null) {
            return;
        }
        double width = item.chosen.at(item.statedValue);
        if (cautiousUntil != null && width > item.statedBand) {
            return;
        }
        if (item.shards > 0 && width < item.statedBand) {
            doubtful.add(item);
        }
        item.retryAt = now + item.retryAfter;
        out.accept(item.name, item.chosen);
    }
}
