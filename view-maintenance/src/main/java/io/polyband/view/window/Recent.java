package io.polyband.view.window;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The values used last, up to a total weight. Not thread-safe. */
public final class Recent<K, V> {
    private record Weighed<V>(V value, long weight) {}

    private final Map<K, Weighed<V>> values = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private final BiConsumer<K, V> forgotten;
    private long weight;

    /** {@code forgotten} hears of each value that has to make room. */
    public Recent(long capacity, BiConsumer<K, V> forgotten) {
        this.capacity = capacity;
        this.forgotten = forgotten;
    }

    public Recent(long capacity) {
        this(capacity, (key, value) -> {});
    }

    public @Nullable V get(K key) {
        Weighed<V> found = values.get(key);
        return found == null ? null : found.value();
    }

    public void put(K key, V value, long itsWeight) {
        remove(key);
        values.put(key, new Weighed<>(value, itsWeight));
        weight += itsWeight;
        while (weight > capacity) {
            Map.Entry<K, Weighed<V>> eldest = values.entrySet().iterator().next();
            remove(eldest.getKey());
            forgotten.accept(eldest.getKey(), eldest.getValue().value());
        }
    }

    public void remove(K key) {
        Weighed<V> old = values.remove(key);
        weight -= old == null ? 0 : old.weight();
    }

    public void clear() {
        values.clear();
        weight = 0;
    }
}
