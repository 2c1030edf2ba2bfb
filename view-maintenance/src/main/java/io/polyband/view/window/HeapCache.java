package io.polyband.view.window;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The values used lately, up to a total weight. The oldest makes room, but gets another turn if it has been read. Not thread-safe. */
public final class HeapCache<K, V> {
    private static final class Weighed<V> {
        final V value;
        final long weight;
        boolean read;

        Weighed(V value, long weight) {
            this.value = value;
            this.weight = weight;
        }
    }

    private final Map<K, Weighed<V>> values = new LinkedHashMap<>();
    private final long capacity;
    private final BiConsumer<K, V> forgotten;
    private long weight;

    /** {@code forgotten} hears of each value that has to make room. */
    public HeapCache(long capacity, BiConsumer<K, V> forgotten) {
        this.capacity = capacity;
        this.forgotten = forgotten;
    }

    public HeapCache(long capacity) {
        this(capacity, (key, value) -> {});
    }

    public @Nullable V get(K key) {
        Weighed<V> found = values.get(key);
        if (found == null) {
            return null;
        }
        found.read = true;
        return found.value;
    }

    public void put(K key, V value, long itsWeight) {
        remove(key);
        values.put(key, new Weighed<>(value, itsWeight));
        weight += itsWeight;
        while (weight > capacity) {
            K oldest = values.keySet().iterator().next();
            Weighed<V> its = requireNonNull(values.remove(oldest));
            if (its.read) {
                its.read = false;
                values.put(oldest, its);
            } else {
                weight -= its.weight;
                forgotten.accept(oldest, its.value);
            }
        }
    }

    public void remove(K key) {
        Weighed<V> old = values.remove(key);
        weight -= old == null ? 0 : old.weight;
    }

    public void clear() {
        values.clear();
        weight = 0;
    }
}
