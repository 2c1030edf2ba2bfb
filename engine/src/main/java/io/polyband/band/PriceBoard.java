package io.polyband.band;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Where shards post their {@link Quote}s. Each stands until its shard posts again. Not thread-safe. */
public final class PriceBoard {
    private final Map<Integer, Map<String, Quote>> byShard = new TreeMap<>();

    public void post(int shard, Map<String, Quote> quotes) {
        byShard.put(shard, quotes);
    }

    /** For each item that a shard has quoted, the quote of all other shards together. */
    public Map<String, Quote> answer(int shard) {
        Map<String, Quote> elsewhere = new HashMap<>();
        byShard.getOrDefault(shard, Map.of()).keySet().forEach(item -> elsewhere.put(item, Quote.NONE));
        byShard.forEach((other, quotes) -> {
            if (other != shard) {
                elsewhere.replaceAll((item, sum) -> sum.and(quotes.getOrDefault(item, Quote.NONE)));
            }
        });
        return elsewhere;
    }

    /** If one of these shards awaits an answer, invites all and lets them bargain to the end. Returns whether it did. */
    public boolean settle(List<Bargainer> shards) {
        if (postAll(shards).isEmpty()) {
            return false;
        }
        shards.forEach(Bargainer::invite);
        for (BitSet waiting = postAll(shards); !waiting.isEmpty(); waiting = postAll(shards)) {
            waiting.stream().forEach(shard -> shards.get(shard).hear(answer(shard)));
        }
        return true;
    }

    private BitSet postAll(List<Bargainer> shards) {
        BitSet waiting = new BitSet();
        for (int shard = 0; shard < shards.size(); shard++) {
            Map<String, Quote> quotes = shards.get(shard).quotes();
            if (!quotes.isEmpty()) {
                post(shard, quotes);
                waiting.set(shard);
            }
        }
        return waiting;
    }
}
