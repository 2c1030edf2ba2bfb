package io.polyband.benchmark.speed;

import io.polyband.benchmark.report.DataOption;
import io.polyband.filter.Tick;
import io.polyband.trace.TickReader;
import io.polyband.trace.TraceOptions;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Simulated ticks, one a millisecond: first every item's starting value, then random items taking steps of 0.01%. */
public record Walk(Map<String, Double> starts) implements Backlog {
    /** Far enough back for any number of ticks to end before now. */
    static final long FIRST_TS = 1_700_000_000_000L;

    private static final double STEP = 1e-4;

    /** A walk from the first price of each item in the stock trace. */
    public static Walk fromStocks(DataOption data) {
        Map<String, Double> starts = new LinkedHashMap<>();
        List<Path> trace = List.of(data.trace("stocks-1m.csv.gz"));
        try (TickReader ticks = new TraceOptions().open(trace, new PrintWriter(Writer.nullWriter()))) {
            for (Tick tick = ticks.next(); tick != null; tick = ticks.next()) {
                starts.putIfAbsent(tick.item(), tick.value());
            }
        }
        return new Walk(starts);
    }

    @Override
    public long ticksUpTo(long time) {
        return time < FIRST_TS ? 0 : time - FIRST_TS + 1;
    }

    /** Values have six decimals, as quotes do. */
    @Override
    public Iterator<Tick> ticks(long count) {
        String[] items = starts.keySet().toArray(String[]::new);
        double[] values =
                starts.values().stream().mapToDouble(Double::doubleValue).toArray();
        SplittableRandom random = new SplittableRandom(1);
        return LongStream.range(0, count)
                .mapToObj(number -> {
                    int item = number < items.length ? (int) number : random.nextInt(items.length);
                    values[item] *= number < items.length ? 1 : 1 + (random.nextBoolean() ? STEP : -STEP);
                    return new Tick(items[item], FIRST_TS + number, Math.rint(values[item] * 1e6) / 1e6);
                })
                .iterator();
    }
}
