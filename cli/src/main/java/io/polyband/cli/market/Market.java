package io.polyband.cli.market;

import io.polyband.filter.Tick;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;

/**
 * Simulated shares in four currencies and their exchange rates, one share listed twice, and two drifting buoys. Each
 * millisecond one item ticks. The same seed and start give the same ticks. The names are real; no price is.
 */
public final class Market implements Simulation {
    /** A random walk with Gaussian steps. */
    private static final class Walk {
        final String item;
        final double step;
        double value;

        Walk(String item, double value, double step) {
            this.item = item;
            this.value = value;
            this.step = step;
        }
    }

    private static final double SHARE_STEP = 1e-4;
    private static final double CURRENCY_STEP = 2e-5;

    /** The share of the gap between two listings that closes with each tick. */
    private static final double ARBITRAGE = 0.02;

    private final Walk sap = share("SAP", 250);
    private final Walk sapInDollars = share("SAP.us", 275);
    private final Walk euro = currency("EURUSD", 1.1);
    private final List<Walk> walks = List.of(
            share("AAPL", 240),
            share("MSFT", 410),
            sap,
            sapInDollars,
            share("ASML", 700),
            share("SHEL", 26),
            share("7203.T", 2800),
            euro,
            currency("GBPUSD", 1.25),
            currency("USDJPY", 150),
            new Walk("centre.x", 500_000, 0.1),
            new Walk("centre.y", 6_200_000, 0.1),
            new Walk("edge.x", 500_600, 0.15),
            new Walk("edge.y", 6_200_800, 0.15));

    private final RandomGenerator random;
    private final long start;
    private long next;

    public Market(long seed, long start) {
        random = new Well19937c(seed);
        this.start = start;
        next = start;
    }

    /** The first tick of every item comes at the start. */
    @Override
    public void runUntil(long ts, Consumer<Tick> out) {
        for (; next <= ts; next++) {
            if (next == start) {
                walks.forEach(walk -> out.accept(tick(walk)));
                continue;
            }
            Walk walk = walks.get(random.nextInt(walks.size()));
            walk.value += walk.step * random.nextGaussian();
            if (walk == sapInDollars) {
                walk.value += ARBITRAGE * (sap.value * euro.value - walk.value);
            }
            walk.value = Math.abs(walk.value);
            out.accept(tick(walk));
        }
    }

    private Tick tick(Walk walk) {
        return new Tick(walk.item, next, Math.rint(walk.value * 1e6) / 1e6);
    }

    private static Walk share(String item, double price) {
        return new Walk(item, price, price * SHARE_STEP);
    }

    private static Walk currency(String item, double rate) {
        return new Walk(item, rate, rate * CURRENCY_STEP);
    }
}
