package io.polyband.job.view;

import io.polyband.job.state.Parts;
import io.polyband.view.join.EventTally;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.Entry;
import io.polyband.view.local.Replica;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.KeyCounter;
import io.polyband.view.window.SlidingWindows;
import io.polyband.view.window.StateMap;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/** How a view keeps values in Flink's state: as bytes that start with the number of their format. */
record Stored<V>(Parts.Writer<V> writer, Reader<V> reader) {
    static final Stored<Entry> ENTRY = new Stored<>(Entry::write, in -> Entry.read(in, in.format));
    static final Stored<String> KEY = new Stored<>(Parts::writeText, Parts::readText);
    static final Stored<KeyCount> COUNT = new Stored<>(KeyCount::write, KeyCount::read);
    static final Stored<KeyCounter.Step> STEP = new Stored<>(KeyCounter.Step::write, KeyCounter.Step::read);
    static final Stored<Replica> REPLICA = new Stored<>(Replica::write, Replica::read);
    static final Stored<KeyedEvent> EVENT = new Stored<>(KeyedEvent::write, KeyedEvent::read);
    static final Stored<EventTally> TALLY = new Stored<>(EventTally::write, EventTally::read);
    static final Stored<Closing> CLOSING = new Stored<>(Closing::write, Closing::read);

    /** Format 2 adds schedules, versions and misses to format 1. */
    private static final int FORMAT = 2;

    /** A decoded value takes about this much of the heap beside twice its stored size. */
    private static final int HEAP_BYTES_A_VALUE = 400;

    interface Reader<V> {
        V read(Input in) throws IOException;
    }

    /** A stored value, behind the number of its format. */
    static final class Input extends DataInputDeserializer {
        private static final long serialVersionUID = 1L;

        final int format;

        Input(byte[] bytes) throws IOException {
            super(bytes);
            format = readUnsignedByte();
            if (format > FORMAT) {
                throw new IOException(
                        "A view's state has format " + format + ", which needs a later version of Polyband");
            }
        }
    }

    static ListStateDescriptor<byte[]> list(String name) {
        return new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE);
    }

    static <K> MapStateDescriptor<K, byte[]> map(String name, TypeSerializer<K> keys) {
        return new MapStateDescriptor<>(name, keys, BytePrimitiveArraySerializer.INSTANCE);
    }

    /** A name for state that means nothing once the window is changed in the configuration. */
    static String name(String name, SlidingWindows windows) {
        return name + "-" + windows.size() + "-" + windows.slide();
    }

    /** Starts a stored value. */
    static DataOutputSerializer output() throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        out.writeByte(FORMAT);
        return out;
    }

    static long heapBytes(byte[] stored) {
        return HEAP_BYTES_A_VALUE + 2L * stored.length;
    }

    byte[] encode(V value) throws IOException {
        DataOutputSerializer out = output();
        writer.write(value, out);
        return out.getCopyOfBuffer();
    }

    V decode(byte[] bytes) {
        return unchecked(() -> reader.read(new Input(bytes)));
    }

    /** A table of such values in keyed state, under whichever key and namespace are current. */
    <K> StateMap<K, V> table(MapState<K, byte[]> state) {

        return new StateMap<>() {
            @Override
            public @Nullable V get(K key) {
                return unchecked(() -> Optional.ofNullable(state.get(key)))
                        .map(Stored.this::decode)
                        .orElse(null);
            }

            @Override
            public void put(K key, V value) {
                unchecked(() -> {
                    state.put(key, encode(value));
                    return key;
                });
            }

            @Override
            public void remove(K key) {

                unchecked(() -> {
                    state.remove(key);
                    return key;
                });
            }
        };
    }

    static <T> T unchecked(Callable<T> access) {
        try {
            return access.call();
        } catch (Exception e) {
            throw new FlinkRuntimeException("Cannot read or write a view's state", e);
        }
    }
}
