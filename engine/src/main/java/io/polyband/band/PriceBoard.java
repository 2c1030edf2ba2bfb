package io.polyband.band;

import java.util.HashMap;
import java.util.Map;

/** Where shards tell each other their {@linkplain Policy#price prices} for the items that they share. Not thread-safe. */
public final class PriceBoard {
    private final Map<Integer, Map<String, Double>> byShard = new HashMap<>();

    /** Replaces a shard's prices, and returns for each of these items the sum of the other shards'. */
    public Map<String, Double> exchange(int shard, Map<String, Double> prices) {
        byShard.remove(shard);
        Map<String, Double> elsewhere = new HashMap<>();
        for (String item : prices.keySet()) {
            double sum = 0;
            for (Map<String, Double> other : byShard.values()) {
                sum += other.getOrDefault(item, 0.0);
            }
            elsewhere.put(item, sum);
        }
        byShard.put(shard, prices);
        return elsewhere;
    }
}
