package io.polyband.cli.study;

import io.polyband.cli.replay.Sources;
import io.polyband.config.Config;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Bound;
import io.polyband.time.Durations;
import io.polyband.trace.SpooledTicks;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A way to send fewer ticks that takes no advice from the queries: at each multiple of an interval, an item sends its
 * latest value if that has left a fixed band around the last one sent.
 *
 * @param setting the interval or the band, as a user writes it
 * @param interval in milliseconds
 */
record Thinning(String name, String setting, long interval, Band band) {

    /** Round intervals, the finest first. */
    static final List<Thinning> CONFLATIONS = Stream.of(
                    "1ms 2ms 5ms 10ms 20ms 50ms 100ms 200ms 500ms 1s 2s 3s 5s 10s 15s 20s 30s 1m 2m 3m 5m 10m 15m 20m 30m 1h 2h 3h 6h 12h 1d"
                            .split(" "))
            .map(text -> conflation(Durations.parse(text)))
            .toList();

    /** Round percentages from 0.000001% to 70%, the finest first. */
    static final List<Thinning> DEADBANDS = IntStream.rangeClosed(-6, 1)
            .boxed()
            .flatMap(power ->
                    Stream.of("1", "1.5", "2", "3", "5", "7").map(digits -> deadband(digits + "e" + power + "%")))
            .toList();

    static Thinning conflation(Duration interval) {
        if (interval.isZero()) {
            throw new BadInputException("--conflate must be above zero");
        }
        return new Thinning("conflate", Durations.format(interval), interval.toMillis(), Band.EXACT);
    }

    /** Reads an amount such as {@code 0.05}, or a share of the last value sent such as {@code 0.1%}. */
    static Thinning deadband(String text) {
        Bound size;
        try {
            size = Bound.parse(text, null);
        } catch (BadInputException e) {
            throw new BadInputException("--deadband must be a number above zero, or a percentage like 0.1%", e);
        }
        Band band = new Band(size.floor(), size.percent() / 100, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0);
        return new Thinning("deadband", size.text(), 1, band);
    }

    /**
     * The coarsest of some settings that still sends as many messages as a rival, or the finest if none does. It is found
     * by bisection, with one pass over the trace for each step.
     */
    static Thinning matching(
            long messages, List<Thinning> finestFirst, Config config, Set<String> items, SpooledTicks ticks) {
        int low = 0;
        int high = finestFirst.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (finestFirst.get(middle).sendsAtLeast(messages, config, items, ticks)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return finestFirst.get(low);
    }

    private boolean sendsAtLeast(long messages, Config config, Set<String> items, SpooledTicks ticks) {
        ThinnedSources sources = new ThinnedSources(this, items, sent -> {});
        Sources measuring = new Sources(config, sources::accept, item -> true);
        ticks.rewind();
        for (Tick tick = ticks.next(); tick != null && sources.sent() < messages; tick = ticks.next()) {
            measuring.accept(tick);
        }
        sources.settle();
        return sources.sent() >= messages;
    }
}
