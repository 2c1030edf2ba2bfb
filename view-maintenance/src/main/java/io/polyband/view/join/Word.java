package io.polyband.view.join;

import io.polyband.lane.Lanes;
import io.polyband.view.field.StoredValues;
import io.polyband.view.local.Replica;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What the one place that chooses the look-ups tells those who join events.
 *
 * <p>An event and the word about its key travel apart, so either may come first. Each lane therefore asks for keys in numbered
 * turns, an event carries its turn, and a word says up to which turn it answers.
 */
public sealed interface Word {
    int lane();

    /** A word about one key. */
    sealed interface OfKey extends Word {
        String key();

        @Override
        default int lane() {
            return Lanes.FIRST.of(key());
        }
    }

    /** The key has these fields. */
    record Known(String key, Replica replica) implements OfKey {}

    /** The key has left the view. Its fields still serve the events that have asked for them. */
    record Evicted(String key, long turn) implements OfKey {}

    /**
     * The key has no fields.
     *
     * @param confidence the chance that this is right
     * @param underWay whether a look-up that is overdue may still bring some
     */
    record Absent(String key, long turn, String reason, double confidence, boolean underWay) implements OfKey {}

    /** All that the lane has been told is void. */
    record Reset(int lane) implements Word {}

    /** The lane has been told all that the view starts with. */
    record Ready(int lane) implements Word {}

    static void write(Word word, DataOutput out) throws IOException {
        if (word instanceof Known known) {
            out.writeByte('k');
            out.writeUTF(known.key());
            known.replica().write(out);
        } else if (word instanceof Evicted evicted) {
            out.writeByte('e');
            out.writeUTF(evicted.key());
            out.writeLong(evicted.turn());
        } else if (word instanceof Absent absent) {
            out.writeByte('a');
            out.writeUTF(absent.key());
            out.writeLong(absent.turn());
            StoredValues.writeText(out, absent.reason());
            out.writeDouble(absent.confidence());
            out.writeBoolean(absent.underWay());
        } else {
            out.writeByte(word instanceof Reset ? '0' : 'r');
            out.writeInt(word.lane());
        }
    }

    static Word read(DataInput in) throws IOException {
        byte kind = in.readByte();
        return switch (kind) {
            case 'k' -> new Known(in.readUTF(), Replica.read(in));
            case 'e' -> new Evicted(in.readUTF(), in.readLong());
            case 'a' ->
                new Absent(in.readUTF(), in.readLong(), StoredValues.readText(in), in.readDouble(), in.readBoolean());
            case '0' -> new Reset(in.readInt());
            case 'r' -> new Ready(in.readInt());
            default -> throw new IOException("unknown kind of word: " + kind);
        };
    }
}
