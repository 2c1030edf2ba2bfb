package io.polyband.benchmark.speed;

import io.polyband.filter.Tick;
import io.polyband.trace.TickReader;
import io.polyband.trace.TraceOptions;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/** Real ticks, played again and again, each time shifted by the length of the trace. */
record RepeatedTrace(List<Tick> once) implements Backlog {

    static RepeatedTrace read(Path file) {
        List<Tick> all = new ArrayList<>();
        try (TickReader ticks = new TraceOptions().open(List.of(file), new PrintWriter(Writer.nullWriter()))) {
            for (Tick tick = ticks.next(); tick != null; tick = ticks.next()) {
                all.add(tick);
            }
        }
        all.sort(Comparator.comparingLong(Tick::ts));
        return new RepeatedTrace(all);
    }

    @Override
    public Iterator<Tick> ticks(long count) {
        long period = period();
        return LongStream.range(0, count)
                .mapToObj(number -> {
                    Tick tick = once.get((int) (number % once.size()));
                    return new Tick(tick.item(), tick.ts() + number / once.size() * period, tick.value());
                })
                .iterator();
    }

    @Override
    public long ticksUpTo(long time) {
        if (time < once.get(0).ts()) {
            return 0;
        }
        long repeats = (time - once.get(0).ts()) / period();
        // No tick equals the key, so the search gives the place behind all those of its time.
        int place = Collections.binarySearch(
                once, new Tick("", time - repeats * period(), 0), (tick, key) -> tick.ts() <= key.ts() ? -1 : 1);
        return repeats * once.size() - place - 1;
    }

    private long period() {
        return once.get(once.size() - 1).ts() - once.get(0).ts() + 1;
    }
}
