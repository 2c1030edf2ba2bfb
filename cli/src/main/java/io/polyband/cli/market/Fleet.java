package io.polyband.cli.market;

import io.polyband.filter.Tick;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;

/**
 * Simulated pumps, each with volts, amps, a phase angle and a temperature, which it reports together. The last one
 * runs for a minute and is then silent for a minute. The same seed and start give the same ticks.
 */
public final class Fleet implements Simulation {
    private static final int PUMPS = 6;
    private static final long TURN_MS = 25;
    private static final long SHIFT_MS = 60_000;

    /** The share of its distance from normal that a reading makes up with each tick. */
    private static final double PULL = 0.002;

    private record Channel(String name, double normal, double perPump, double step) {}

    private static final List<Channel> CHANNELS = List.of(
            new Channel("volts", 230, 0, 0.1),
            new Channel("amps", 12, 3, 0.03),
            new Channel("phase", 0.35, 0.02, 0.001),
            new Channel("celsius", 62, 2, 0.06));

    private final double[][] offsets = new double[PUMPS][CHANNELS.size()];
    private final RandomGenerator random;
    private final long start;
    private long turn;

    public Fleet(long seed, long start) {
        random = new Well19937c(seed);
        this.start = start;
    }

    @Override
    public void runUntil(long ts, Consumer<Tick> out) {
        for (; start + turn * TURN_MS <= ts; turn++) {
            int pump = (int) (turn % PUMPS);
            boolean rests = pump == PUMPS - 1 && turn * TURN_MS / SHIFT_MS % 2 == 1;
            for (int index = 0; index < CHANNELS.size() && !rests; index++) {
                Channel channel = CHANNELS.get(index);
                offsets[pump][index] += channel.step() * random.nextGaussian() - PULL * offsets[pump][index];
                double value = channel.normal() + pump * channel.perPump() + offsets[pump][index];
                out.accept(new Tick(
                        "pump" + (pump + 1) + "." + channel.name(),
                        start + turn * TURN_MS,
                        Math.rint(value * 1e4) / 1e4));
            }
        }
    }
}
