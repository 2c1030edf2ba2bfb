package io.polyband.view.window;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that may live outside the heap. A value that was changed must be put again. */
public interface StateMap<K, V> {

    @Nullable
    V get(K key);

    void put(K key, V value);

    /** Puts a value that {@link #get} gave and that has not grown, which a table may do later. */
    default void touch(K key, V value) {
        put(key, value);
    }

    void remove(K key);

    /** A table on the heap. */
    static <K, V> StateMap<K, V> inMemory() {
        Map<K, V> map = new HashMap<>();
        return new StateMap<>() {
            @Override
            public @Nullable V get(K key) {
                return map.get(key);
            }

            @Override
            public void put(K key, V value) {
                map.put(key, value);
            }

            @Override
            public void remove(K key) {
                map.remove(key);
            }
        };
    }
}
