package io.polyband.sort;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorted runs in a temporary file, which are merged as they are read. On Unix the file loses its name as soon as it is
 * open, so not even a killed process leaves it behind. Write all runs before reading. Not thread-safe.
 */
public final class SortedRuns<T> implements AutoCloseable {
    private static final int WRITE_BUFFER = 1 << 16;
    private static final int ALL_READ_BUFFERS = 8 << 20;
    private static final int LARGEST_READ_BUFFER = 1 << 13;
    private static final int SMALLEST_READ_BUFFER = 1 << 8;

    private record Stretch(long start, long end, long rank, long firstKey) {}

    private final EntryFormat<T> format;
    private final FileChannel file;
    private final List<Stretch> written = new ArrayList<>();
    private final PriorityQueue<Run> runs = new PriorityQueue<>();
    private ByteBuffer out = ByteBuffer.allocate(WRITE_BUFFER);
    private long size;

    private @Nullable Run current;

    public SortedRuns(EntryFormat<T> format) {
        this.format = format;
        try {
            file = FileChannel.open(
                    Files.createTempFile("polyband-sort", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /** Sorts the entries and writes them. Those with one key come by their runs' ranks, and then in the list's order. */
    public void write(List<T> entries, long rank) {
        if (entries.isEmpty()) {
            return;
        }
        entries.sort(Comparator.comparingLong(format::key));
        long start = size;
        EntryFormat.Bytes room = this::room;
        entries.forEach(entry -> format.write(entry, room));
        flush();
        Stretch stretch = new Stretch(start, size, rank, format.key(entries.get(0)));
        written.add(stretch);
        runs.add(new Run(stretch));
    }

    /** Goes back to before the first entry. */
    public void rewind() {
        current = null;
        runs.clear();
        written.forEach(stretch -> runs.add(new Run(stretch)));
    }

    /** The next entry, or null at the end. */
    public @Nullable T next() {
        // The current run stays out of the queue for as long as it is the earliest, so ordered input costs no sorting.
        Run run = current;
        if (run != null && !runs.isEmpty() && runs.element().compareTo(run) < 0) {
            runs.add(run);
            run = null;
        }
        run = run == null ? runs.poll() : run;
        if (run == null) {
            return null;
        }
        T entry = run.take();
        current = run.head == null ? null : run;
        return entry;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private ByteBuffer room(int count) {
        if (out.remaining() < count) {
            flush();
            out = out.capacity() < count ? ByteBuffer.allocate(count) : out;
        }
        return out;
    }

    private void flush() {
        try {
            for (out.flip(); out.hasRemaining(); ) {
                size += file.write(out);
            }
        } catch (IOException e) {
            throw failed(e);
        }
        out.clear();
    }

    private static UncheckedIOException failed(IOException e) {
        return new UncheckedIOException(
                "Cannot keep a temporary file in " + System.getProperty("java.io.tmpdir") + ": " + e.getMessage(), e);
    }

    /** A sorted stretch of the file. It gets its buffer when its turn first comes. */
    private final class Run implements Comparable<Run>, EntryFormat.Bytes {
        private final long end;
        private final long rank;
        private long position;
        private long nextKey;
        private @Nullable T head;
        private ByteBuffer in = ByteBuffer.allocate(0);

        Run(Stretch stretch) {
            position = stretch.start();
            end = stretch.end();
            rank = stretch.rank();
            nextKey = stretch.firstKey();
        }

        T take() {
            T taken = head == null ? format.read(this) : head;
            head = position == end && !in.hasRemaining() ? null : format.read(this);
            if (head != null) {
                nextKey = format.key(head);
            }
            return taken;
        }

        @Override
        public ByteBuffer next(int count) {
            if (in.remaining() < count) {
                int share = Math.min(LARGEST_READ_BUFFER, ALL_READ_BUFFERS / written.size());
                int capacity = Math.max(count, Math.max(SMALLEST_READ_BUFFER, share));
                in = in.capacity() == capacity
                        ? in.compact()
                        : ByteBuffer.allocate(capacity).put(in);
                fill();
            }
            return in;
        }

        private void fill() {
            in.limit((int) Math.min(in.capacity(), in.position() + end - position));
            try {
                while (in.hasRemaining()) {
                    int length = file.read(in, position);
                    if (length < 0) {
                        throw new IOException("the file was cut short");
                    }
                    position += length;
                }
            } catch (IOException e) {
                throw failed(e);
            }
            in.flip();
        }

        @Override
        public int compareTo(Run other) {
            return nextKey != other.nextKey ? Long.compare(nextKey, other.nextKey) : Long.compare(rank, other.rank);
        }
    }
}
