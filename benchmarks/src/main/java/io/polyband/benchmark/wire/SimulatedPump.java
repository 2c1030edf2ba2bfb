package io.polyband.benchmark.wire;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Five channels, each a slow wave with a little noise, rounded as its sensor would. The same seed gives the same readings. */
final class SimulatedPump {
    /** For a fleet of them. */
    static final String QUERIES = """
            queries:
              - {id: "power.{p}", from: ticks, expression: "`{p}.volts` * `{p}.amps` * cos(`{p}.phase`)", bound: 2%}
              - {id: "heat.{p}", from: ticks, expression: "`{p}.celsius`", bound: 0.5}
              - {id: "pressure.{p}", from: ticks, expression: "`{p}.bar`", bound: 2%}
            """;

    /** {@code deadband} is what someone would set by hand to keep the queries within their bounds. */
    record Channel(String name, double normal, double swing, double noise, int places, double deadband) {}

    static final List<Channel> CHANNELS = List.of(
            new Channel("volts", 230, 1.2, 0.05, 1, 1.2),
            new Channel("amps", 12, 0.36, 0.005, 2, 0.13),
            new Channel("phase", 0.35, 0.007, 0.0002, 3, 0.008),
            new Channel("celsius", 62, 1.5, 0.02, 1, 0.5),
            new Channel("bar", 4.2, 0.084, 0.002, 2, 0.08));

    /** The noise on the current of a noisy pump, which is 2.5 times the bound of its power. */
    private static final double ROUGH_AMPS = 0.6;

    private final Random random;
    private final boolean noisy;
    private final double[] periods;
    private final double[] offsets;

    /** Each wave takes 10 to 30 minutes. */
    SimulatedPump(long seed, boolean noisy) {
        random = new Random(new Random(seed).nextLong());
        this.noisy = noisy;
        periods = random.doubles(CHANNELS.size(), 600, 1_800).toArray();
        offsets = random.doubles(CHANNELS.size(), 0, 2 * Math.PI).toArray();
    }

    Map<String, Double> read(long second) {
        Map<String, Double> readings = new LinkedHashMap<>();
        for (int index = 0; index < CHANNELS.size(); index++) {
            Channel channel = CHANNELS.get(index);
            double noise = noisy && channel.name().equals("amps") ? ROUGH_AMPS : channel.noise();
            double value = channel.normal()
                    + channel.swing() * Math.sin(2 * Math.PI * second / periods[index] + offsets[index])
                    + noise * random.nextGaussian();
            double scale = Math.pow(10, channel.places());
            readings.put(channel.name(), Math.rint(value * scale) / scale);
        }
        return readings;
    }
}
