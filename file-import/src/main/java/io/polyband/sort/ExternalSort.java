package io.polyband.sort;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stable sort of any number of entries in a few megabytes. Add all before reading any. Not thread-safe. */
public final class ExternalSort<T> implements AutoCloseable {
    private static final int RUN_WEIGHT = 6 << 20;

    private final EntryFormat<T> format;
    private final SortedRuns<T> runs;
    private final List<T> waiting = new ArrayList<>();
    private long weight;
    private long size;

    public ExternalSort(EntryFormat<T> format) {
        this.format = format;
        runs = new SortedRuns<>(format);
    }

    public void add(T entry) {
        waiting.add(entry);
        size++;
        weight += format.weight(entry);
        if (weight >= RUN_WEIGHT) {
            writeRun();
        }
    }

    /** How many entries have been added. */
    public long size() {
        return size;
    }

    /** The next entry, or null at the end. */
    public @Nullable T next() {
        if (!waiting.isEmpty()) {
            writeRun();
        }
        return runs.next();
    }

    @Override
    public void close() {
        runs.close();
    }

    private void writeRun() {
        runs.write(waiting, size);
        waiting.clear();
        weight = 0;
    }
}
