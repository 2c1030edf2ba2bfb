package io.polyband.view.local;

import static java.util.Objects.requireNonNull;

import io.polyband.view.window.StateMap;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a local view, up to a limit.
 *
 * <p>Each key has a numbered slot. When all are taken, a hand moves over the next few and evicts the key among them that
 * has been out of the window longest. That comes close to evicting the least recently used, with no index to keep in
 * order and no scan of a table that may be on disk.
 */
final class Entries {
    private static final int SAMPLE = 8;

    private final StateMap<String, Entry> byKey;
    private final StateMap<Integer, String> slots;
    private final int limit;
    private int size;
    private int hand;

    Entries(StateMap<String, Entry> byKey, StateMap<Integer, String> slots, int limit) {
        this.byKey = byKey;
        this.slots = slots;
        this.limit = limit;
    }

    int size() {
        return size;
    }

    @Nullable
    Entry get(String key) {
        return byKey.get(key);
    }

    /** Stores the changes to an entry that {@link #get} gave. */
    void update(String key, Entry entry) {
        byKey.touch(key, entry);
    }

    /** Stores an entry. If the key is new and the view is full, it evicts another key and returns that. */
    @Nullable
    String put(String key, Entry entry) {
        String evicted = null;
        if (byKey.get(key) == null) {
            int slot = size < limit ? size++ : victim();
            evicted = slots.get(slot);
            if (evicted != null) {
                byKey.remove(evicted);
            }
            slots.put(slot, key);
        }
        byKey.put(key, entry);
        return evicted;
    }

    Stream<String> keys() {
        return IntStream.range(0, size).mapToObj(this::keyIn);
    }

    private int victim() {
        int victim = hand % size;
        long oldest = Long.MAX_VALUE;
        for (int i = 0; i < Math.min(SAMPLE, size); i++) {
            hand = (hand + 1) % size;
            long seenAt = requireNonNull(byKey.get(keyIn(hand))).seenAt;
            if (seenAt < oldest) {
                oldest = seenAt;
                victim = hand;
            }
        }

        return victim;
    }

    private String keyIn(int slot) {
        return requireNonNull(slots.get(slot));
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(size);
        out.writeInt(hand);
    }

    /** Takes over what {@link #write} stored, and drops keys if the limit has been lowered since. */
    void restore(DataInput in) throws IOException {
        size = in.readInt();
        hand = in.readInt();
        while (size > limit) {
            byKey.remove(keyIn(--size));
            slots.remove(size);
        }
    }
}
