package io.polyband.job.view;

import io.polyband.view.field.StoredValues;
import io.polyband.view.join.Word;
import io.polyband.view.window.KeyCount;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What reaches the one place where a view is evaluated. */
sealed interface ViewInput {

    /**
     * A key whose events would wait if it had no fields.
     *
     * @param windowEnd of the window whose budget a look-up would spend
     * @param turn see {@link Word}
     */
    record Wanted(String key, long windowEnd, long turn, boolean backlog) implements ViewInput {
        void write(DataOutput out) throws IOException {
            StoredValues.writeText(out, key);
            out.writeLong(windowEnd);
            out.writeLong(turn);
            out.writeBoolean(backlog);
        }

        static Wanted read(DataInput in) throws IOException {
            return new Wanted(StoredValues.readText(in), in.readLong(), in.readLong(), in.readBoolean());
        }
    }

    /** A candidate of a window. */
    record Counted(long windowEnd, KeyCount count) implements ViewInput {}

    /** Word that a window has events, though their counts may rule them all out. */
    record Occupied(long windowEnd) implements ViewInput {}

    static void write(ViewInput input, DataOutput out) throws IOException {
        if (input instanceof Wanted wanted) {
            out.writeByte('w');
            wanted.write(out);
        } else if (input instanceof Counted counted) {
            out.writeByte('c');
            out.writeLong(counted.windowEnd());
            counted.count().write(out);
        } else if (input instanceof Occupied occupied) {
            out.writeByte('o');
            out.writeLong(occupied.windowEnd());
        }
    }

    static ViewInput read(DataInput in) throws IOException {
        byte kind = in.readByte();
        return switch (kind) {
            case 'w' -> Wanted.read(in);
            case 'c' -> new Counted(in.readLong(), KeyCount.read(in));
            case 'o' -> new Occupied(in.readLong());
            default -> throw new IOException("unknown kind of view input: " + kind);
        };
    }
}
