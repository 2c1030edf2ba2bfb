package io.polyband.view.replay;

import org.apache.commons.math3.distribution.ExponentialDistribution;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.RandomGenerator;
import org.apache.commons.math3.random.Well19937c;

/** Seeded, simulated recordings: 200 keys, for 300 minutes unless another length is asked for. */
public final class Simulations {
    /** The level near which the values of {@link #drifting} wander. */
    public static final int THRESHOLD = 1000;

    private static final int KEYS = 200;
    private static final int MINUTES = 300;
    private static final int EVENTS_A_MINUTE = 25;
    private static final long MINUTE = 60_000;

    private Simulations() {}

    /** The paper's simulated case: each key changes at its own rate, drawn from a normal distribution. */
    public static Recording normalRates(long seed) {
        RandomGenerator random = new Well19937c(seed);
        Recording recording = events(random);
        for (int key = 0; key < KEYS; key++) {
            double rate = Math.max(0.002, 0.08 + 0.05 * random.nextGaussian());
            count(recording, key, MINUTES, new double[] {rate}, random);
            recording.setRhythm(name(key), new Recording.Rhythm(MINUTE / rate, Double.NaN));
        }
        return recording;
    }

    /** A third of the keys change often and the others rarely. Halfway through, another third takes its turn. */
    public static Recording shiftingRates(long seed) {
        RandomGenerator random = new Well19937c(seed);
        Recording recording = events(random);
        for (int key = 0; key < KEYS; key++) {
            count(
                    recording,
                    key,
                    MINUTES,
                    new double[] {key % 3 == 0 ? 0.25 : 0.01, key % 3 == 1 ? 0.25 : 0.01},
                    random);
        }
        return recording;
    }

    /** Values that start around {@link #THRESHOLD} and take a random step every minute, each key at its own pace. */
    public static Recording drifting(long seed) {
        RandomGenerator random = new Well19937c(seed);
        Recording recording = events(random);
        for (int key = 0; key < KEYS; key++) {
            double value = THRESHOLD + 100 * random.nextGaussian();
            double step = 5 * Math.exp(0.5 * random.nextGaussian());
            for (int minute = 0; minute <= MINUTES; minute++) {
                recording.addValue(minute * MINUTE, name(key), value);
                value += step * random.nextGaussian();
            }
        }
        return recording;
    }

    /**
     * Equally popular keys, each with a fixed period that is drawn around 12 minutes with a deviation of 5.
     *
     * @param jitter the deviation of each change from its time, in minutes
     * @param regularShare the other keys change as often, but at random
     */
    public static Recording scheduled(long seed, int minutes, double jitter, double regularShare) {
        RandomGenerator random = new Well19937c(seed);
        Recording recording = new Recording();
        for (int i = 0; i < minutes * EVENTS_A_MINUTE; i++) {
            recording.addEvent(random.nextInt((int) (minutes * MINUTE)), name(random.nextInt(KEYS)));
        }

        for (int key = 0; key < KEYS; key++) {
            double period = Math.max(2, 12 + 5 * random.nextGaussian());
            double phase = key < regularShare * KEYS ? period * random.nextDouble() : Double.NaN;
            recording.setRhythm(name(key), new Recording.Rhythm(period * MINUTE, phase * MINUTE));
            if (Double.isNaN(phase)) {
                count(recording, key, minutes, new double[] {1 / period}, random);
                continue;
            }
            recording.addValue(0, name(key), 0);
            for (int change = 0; phase + change * period < minutes; change++) {
                double minute = phase + change * period + jitter * random.nextGaussian();
                recording.addValue(Math.max(0, (long) (minute * MINUTE)), name(key), change + 1);
            }
        }
        return recording;
    }

    /** Some keys are far more popular than others. */
    private static Recording events(RandomGenerator random) {
        Recording recording = new Recording();
        ZipfDistribution popularity = new ZipfDistribution(random, KEYS, 0.8);
        for (int i = 0; i < MINUTES * EVENTS_A_MINUTE; i++) {
            recording.addEvent(random.nextInt((int) (MINUTES * MINUTE)), name(popularity.sample() - 1));
        }
        return recording;
    }

    /** A counter that rises at random times, with so many changes a minute in each equal part of the run. */
    private static void count(Recording recording, int key, int minutes, double[] rates, RandomGenerator random) {
        double part = (double) minutes / rates.length;
        int value = 0;
        recording.addValue(0, name(key), value);
        for (int i = 0; i < rates.length; i++) {
            ExponentialDistribution wait = new ExponentialDistribution(random, 1 / rates[i]);
            for (double minute = i * part + wait.sample(); minute < (i + 1) * part; minute += wait.sample()) {
                recording.addValue((long) (minute * MINUTE), name(key), ++value);
            }
        }
    }

    private static String name(int key) {
        return "k" + key;
    }
}
