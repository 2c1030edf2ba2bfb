package io.polyband.job.view;

import io.polyband.view.window.HeapCache;
import io.polyband.view.window.StateMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.state.MapState;
import org.jspecify.annotations.Nullable;

/** A table in keyed state, under one key, with the values used last on the heap. It must be flushed before each checkpoint. */
final class CachedTable<K, V> implements StateMap<K, V> {
    private final MapState<K, byte[]> state;
    private final Stored<V> format;
    private final HeapCache<K, V> recent;
    private final Map<K, V> touched = new HashMap<>();

    CachedTable(MapState<K, byte[]> state, Stored<V> format, long heapBytes) {
        this.state = state;
        this.format = format;
        recent = new HeapCache<>(heapBytes, (key, value) -> {
            if (touched.remove(key) != null) {
                write(key, value);
            }
        });
    }

    @Override
    public @Nullable V get(K key) {
        V value = recent.get(key);
        byte[] bytes = value != null
                ? null
                : Stored.unchecked(() -> Optional.ofNullable(state.get(key))).orElse(null);
        if (bytes != null) {
            value = format.decode(bytes);
            recent.put(key, value, Stored.heapBytes(bytes));
        }
        return value;
    }

    @Override
    public void put(K key, V value) {
        touched.remove(key);
        recent.put(key, value, Stored.heapBytes(write(key, value)));
    }

    @Override
    public void touch(K key, V value) {
        if (value.equals(recent.get(key))) {
            touched.put(key, value);
        } else {
            put(key, value);
        }
    }

    @Override
    public void remove(K key) {
        touched.remove(key);
        recent.remove(key);
        format.table(state).remove(key);
    }

    void flush() {
        touched.forEach(this::write);
        touched.clear();
    }

    void clear() {
        touched.clear();
        recent.clear();
        state.clear();
    }

    private byte[] write(K key, V value) {
        return Stored.unchecked(() -> {
            byte[] bytes = format.encode(value);
            state.put(key, bytes);
            return bytes;
        });
    }
}
