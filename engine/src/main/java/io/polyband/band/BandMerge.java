package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each item the narrowest band that any shard proposes, which is safe for all. While a shard that reads the item
 * has yet to propose, its band is only ever tightened. Not thread-safe.
 */
public final class BandMerge {

    private record Offer(int shard, Band band) {}

    private static final class Item {
        final String name;
        /** In the order of their shards. */
        List<Offer> proposals = List.of();

        int shards;

        @Nullable
        Statement stated;

        /** Null until the first decision: after a restore the filter has a band that is not known here. */
        @Nullable
        Band chosen;

        Item(String name) {
            this.name = name;
        }
    }

    private final Map<String, Item> items = new HashMap<>();
    private Set<Item> undecided = new LinkedHashSet<>();

    /** Hears an item's newest statement, and how many shards read it. */
    public void hear(Statement statement, int shards) {
        Item item = items.computeIfAbsent(statement.item(), Item::new);
        item.stated = statement;
        if (item.shards == 0 && shards > 0) {
            // The filter forgets the band of an item that no shard reads, even for a moment.
            item.chosen = null;
        }
        if (item.shards != shards || shards == 0) {
            item.shards = shards;
            undecided.add(item);
        }
    }

    public void accept(Proposal proposal) {
        Item item = items.computeIfAbsent(proposal.item().intern(), Item::new);
        List<Offer> offers = new ArrayList<>(item.proposals);
        offers.removeIf(offer -> offer.shard() == proposal.shard());
        Band band = proposal.band();
        if (band != null) {
            offers.add(new Offer(proposal.shard(), band));
            offers.sort(Comparator.comparingInt(Offer::shard));
        }
        item.proposals = List.copyOf(offers);
        undecided.add(item);
    }

    /** Whether it is known which band an item should have. */
    public boolean hasChosen(String item) {
        Item known = items.get(item);
        return known != null && known.chosen != null;
    }

    /** Hands over each band that has changed, in the order of the proposals. */
    public void decide(BiConsumer<String, Band> bands) {
        if (!undecided.isEmpty()) {
            undecided.forEach(item -> decide(item, bands));
            undecided = new LinkedHashSet<>();
        }
    }

    private void decide(Item item, BiConsumer<String, Band> bands) {
        Statement stated = item.stated;
        if (item.shards == 0 && item.proposals.isEmpty()) {
            items.remove(item.name);
        }
        if (stated == null) {
            return;
        }
        Band kept = item.chosen == null ? Band.fixed(stated.band()) : item.chosen;
        Band wanted = item.shards == 0
                ? Band.EXACT
                : item.proposals.stream()
                        .map(Offer::band)
                        .filter(band -> !band.equals(Band.ANY))
                        .reduce(Band::within)
                        .orElse(kept);
        if (item.proposals.size() < item.shards) {
            if (wanted.at(stated.value()) >= kept.at(stated.value())) {
                return;
            }
            wanted = wanted.within(kept);
        }
        boolean changed = !wanted.equals(kept) || (item.chosen == null && stated.band() > 0);
        item.chosen = wanted;
        if (changed) {
            bands.accept(item.name, wanted);
        }
    }
}
