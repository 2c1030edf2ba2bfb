package io.polyband.trace;

import io.polyband.filter.Tick;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** The events of {@code ts,key} files, in time order. */
public final class EventReader implements Closeable {

    /** One occurrence of a key, at a time in epoch milliseconds. */
    public record Event(long ts, String key) {}

    private final TickReader rows;

    EventReader(TickReader rows) {
        this.rows = rows;
    }

    /** The next event, or null at the end. */
    public @Nullable Event next() {
        Tick row = rows.next();
        return row == null ? null : new Event(row.ts(), row.item());
    }

    @Override
    public void close() {
        rows.close();
    }
}
