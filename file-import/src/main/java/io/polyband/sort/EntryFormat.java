package io.polyband.sort;

import java.nio.ByteBuffer;

/** How entries of one type are ordered, and how they are kept in a file. */
public interface EntryFormat<T> {
    /** A file's bytes, a few at a time. */
    interface Bytes {
        /** A buffer from which the next {@code count} bytes can be read, or to which they can be written. */
        ByteBuffer next(int count);

        default void putArray(byte[] array) {
            next(Integer.BYTES + array.length).putInt(array.length).put(array);
        }

        default byte[] getArray() {
            byte[] array = new byte[next(Integer.BYTES).getInt()];
            next(array.length).get(array);
            return array;
        }
    }

    long key(T entry);

    void write(T entry, Bytes out);

    T read(Bytes in);

    /** Roughly how many bytes of heap an entry takes. */
    default int weight(T entry) {
        return 96;
    }
}
