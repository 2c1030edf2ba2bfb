package io.polyband.band;

import java.util.Map;

/**
 * The side of a policy that agrees on bands with other shards. It quotes, hears the others' answer, and quotes again, until
 * it has no more to ask; its next plan then has the outcome. None of this reaches a source. Bands are safe without it,
 * since an item takes the narrowest that any shard proposes.
 */
public interface Bargainer {
    /** For a policy that sets no prices. */
    Bargainer NONE = new Bargainer() {};

    /** Hears that another shard reads this item too. */
    default void share(String item) {}

    /** Hears that another shard has begun to bargain, and joins in if it soon would anyway. */
    default void invite() {}

    /** The quotes to which it awaits an answer, if any. */
    default Map<String, Quote> quotes() {
        return Map.of();
    }

    /** Hears the other shards' quotes. */
    default void hear(Map<String, Quote> elsewhere) {}
}
