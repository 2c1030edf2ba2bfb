package io.polyband.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The queries that read one item, each with the slot that the item has in its formula. Walk it by index; the order
 * changes when a query is removed. Adding and removing take amortised constant time. Not thread-safe.
 */
public final class Readers<Q> {
    private static final int LONGEST_SEARCH = 32;

    private final List<Q> queries = new ArrayList<>(2);
    private int[] slots = new int[2];

    /** Each query's index. It is built at the first removal from a long list, as most lists never see one. */
    private @Nullable Map<Q, Integer> indexes;

    public void add(Q query, int slot) {
        if (queries.size() == slots.length) {
            slots = Arrays.copyOf(slots, 2 * slots.length);
        }
        slots[queries.size()] = slot;
        if (indexes != null) {
            indexes.put(query, queries.size());
        }
        queries.add(query);
    }

    /** Removes a query that was added, once. */
    public void remove(Q query) {
        int index = indexOf(query);
        int last = queries.size() - 1;
        slots[index] = slots[last];
        queries.set(index, queries.get(last));
        if (indexes != null) {
            indexes.put(queries.get(index), index);
            indexes.remove(query);
        }
        queries.remove(last);
    }

    private int indexOf(Q query) {
        if (indexes == null && queries.size() > LONGEST_SEARCH) {
            indexes = new HashMap<>();
            for (int index = 0; index < queries.size(); index++) {
                indexes.put(queries.get(index), index);
            }
        }
        return indexes == null ? queries.lastIndexOf(query) : Objects.requireNonNull(indexes.get(query));
    }

    public int size() {
        return queries.size();
    }

    public Q query(int index) {
        return queries.get(index);
    }

    public int slot(int index) {
        return slots[index];
    }
}
