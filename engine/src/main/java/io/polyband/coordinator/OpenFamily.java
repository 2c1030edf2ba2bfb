package io.polyband.coordinator;

import io.polyband.family.Family;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One version of a family in one shard. */
final class OpenFamily {
    final int number;
    final Family family;
    final @Nullable String refused;

    /** By the cells of the id. */
    final Map<List<String>, Instance> instances = new HashMap<>();

    /** The reasons to doubt that it has all its rows, and how often each holds. */
    final Map<String, Integer> doubts = new LinkedHashMap<>();

    /** How many instances are within the limit. */
    int admitted;

    OpenFamily(int number, Query query, @Nullable String refused) {
        this.number = number;
        this.refused = refused;
        family = new Family(query);
    }

    @Nullable
    String doubt() {
        return doubts.isEmpty() ? null : doubts.keySet().iterator().next();
    }
}
