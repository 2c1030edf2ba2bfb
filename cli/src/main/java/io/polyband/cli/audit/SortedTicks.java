package io.polyband.cli.audit;

import io.polyband.audit.Auditor;
import io.polyband.audit.Auditor.Window;
import io.polyband.filter.Tick;
import io.polyband.sort.EntryFormat;
import io.polyband.sort.ExternalSort;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The ticks that bear on a window, put in time order on disk at 20 bytes each. Of those before the window only each
 * item's newest is kept, and of those that no query reads only the time. Ticks of one time keep their order.
 */
final class SortedTicks implements AutoCloseable {
    static final int UNREAD = -1;

    /** How a tick came. */
    enum Standing {
        ON_TIME,
        LATE,
        /** It may be one that the job set aside. */
        DOUBTFUL
    }

    private record Entry(long ts, int item, Standing standing, double value, double band, long validForMs) {}

    private final ExternalSort<Entry> sorted = new ExternalSort<>(new Format());
    private final List<String> items;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Window window;
    private final @Nullable Entry[] beforeWindow;
    private long lastAdded = Long.MIN_VALUE;

    SortedTicks(Collection<String> read, Window window) {
        this.window = window;
        items = List.copyOf(read);
        items.forEach(item -> numbers.put(item, numbers.size()));
        beforeWindow = new Entry[items.size()];
    }

    int items() {
        return items.size();
    }

    /** The item's number, or {@link #UNREAD}. */
    int numberOf(String item) {
        return numbers.getOrDefault(item, UNREAD);
    }

    void add(int item, Tick tick, Standing standing) {
        if (tick.ts() > window.to() || (item == UNREAD && (tick.ts() < window.from() || tick.ts() == lastAdded))) {
            return;
        }
        Entry entry = new Entry(tick.ts(), item, standing, tick.value(), tick.band(), tick.validForMs());
        if (tick.ts() >= window.from()) {
            lastAdded = tick.ts();
            sorted.add(entry);
        } else {
            Entry newest = beforeWindow[item];
            beforeWindow[item] = newest == null || tick.ts() >= newest.ts() ? entry : newest;
        }
    }

    long size() {
        return sorted.size();
    }

    /**
     * Hands over all ticks in time order.
     *
     * @param certainFrom for each item, the time before which its ticks may be hidden by others that are gone
     * @param beforeEach is told each tick's time first
     */
    void giveTo(Auditor auditor, long[] certainFrom, LongConsumer beforeEach) {
        Arrays.stream(beforeWindow).filter(Objects::nonNull).forEach(sorted::add);
        for (Entry entry = sorted.next(); entry != null; entry = sorted.next()) {
            beforeEach.accept(entry.ts());
            boolean isRead = entry.item() != UNREAD;
            // No item's name is empty.
            String item = isRead ? items.get(entry.item()) : "";
            Tick tick = new Tick(item, entry.ts(), entry.value(), entry.band(), entry.validForMs());
            if (entry.standing() == Standing.DOUBTFUL || (isRead && entry.ts() < certainFrom[entry.item()])) {
                auditor.doubt(tick);
            } else {
                auditor.accept(tick, entry.standing() == Standing.LATE);
            }
        }
    }

    @Override
    public void close() {
        sorted.close();
    }

    /** One int holds the item's number, then two bits for the standing, then one that says whether a band follows. */
    private static final class Format implements EntryFormat<Entry> {
        private static final int PLAIN = Long.BYTES + Integer.BYTES + Double.BYTES;
        private static final int BAND = Double.BYTES + Long.BYTES;
        private static final List<Standing> STANDINGS = List.of(Standing.values());

        @Override
        public long key(Entry entry) {
            return entry.ts();
        }

        @Override
        public void write(Entry entry, Bytes out) {
            boolean banded = entry.validForMs() > 0;
            int code = (entry.item() << 3) | (entry.standing().ordinal() << 1) | (banded ? 1 : 0);
            out.next(PLAIN).putLong(entry.ts()).putInt(code).putDouble(entry.value());
            if (banded) {
                out.next(BAND).putDouble(entry.band()).putLong(entry.validForMs());
            }
        }

        @Override
        public Entry read(Bytes in) {
            ByteBuffer plain = in.next(PLAIN);
            long ts = plain.getLong();
            int code = plain.getInt();
            double value = plain.getDouble();
            Standing standing = STANDINGS.get((code >> 1) & 3);
            if ((code & 1) == 0) {
                return new Entry(ts, code >> 3, standing, value, 0, 0);
            }
            ByteBuffer band = in.next(BAND);
            return new Entry(ts, code >> 3, standing, value, band.getDouble(), band.getLong());
        }
    }
}
