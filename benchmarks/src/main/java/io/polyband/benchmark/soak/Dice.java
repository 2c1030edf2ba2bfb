package io.polyband.benchmark.soak;

import java.util.List;
import java.util.SplittableRandom;

/** All the chance in one simulation. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Whether something that happens about once in {@code every} milliseconds happens within {@code millis}. */
    boolean happens(long millis, long every) {
        return chance((double) millis / every);
    }

    /** Both ends are included. */
    long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    double gaussian() {
        return random.nextGaussian();
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
