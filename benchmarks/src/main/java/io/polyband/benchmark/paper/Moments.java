package io.polyband.benchmark.paper;

import io.polyband.filter.Tick;
import io.polyband.trace.TickReader;
import io.polyband.trace.TraceOptions;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A trace in memory: for each timestamp, each item's last tick. */
record Moments(List<List<Tick>> moments) {

    static Moments read(Path file) {
        List<List<Tick>> moments = new ArrayList<>();
        Map<String, Tick> moment = new LinkedHashMap<>();
        PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        try (TickReader ticks = new TraceOptions().openSorted(List.of(file), err)) {
            Tick tick = ticks.next();
            while (tick != null) {
                long ts = tick.ts();
                moment.put(tick.item(), tick);
                tick = ticks.next();
                if (tick == null || tick.ts() != ts) {
                    moments.add(List.copyOf(moment.values()));
                    moment.clear();
                }
            }
        }
        return new Moments(moments);
    }
}
