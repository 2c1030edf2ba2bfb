package io.polyband.expression;

import java.util.Random;

/** Doubles from the whole range, with more than their share at its ends and where results come out exact. */
public final class Extremes {
    private static final double[] EDGES = {
        0,
        1,
        2,
        3,
        0.1,
        0.5,
        Double.MIN_VALUE,
        3 * Double.MIN_VALUE,
        1e-320,
        Double.MIN_NORMAL,
        0x1p-537,
        0x1p-900,
        0x1p200,
        0x1p512,
        0x1p1023,
        1e308,
        Double.MAX_VALUE
    };

    private Extremes() {}

    /** A finite number of either sign. */
    public static double next(Random random) {
        double size = switch (random.nextInt(8)) {
            case 0, 1 -> EDGES[random.nextInt(EDGES.length)];
            case 2 -> Math.pow(10, random.nextDouble(-323, -300));
            case 3 -> Math.pow(10, random.nextDouble(300, 308.25));
            case 4, 5 -> Math.pow(10, random.nextDouble(-320, 308));
            default -> Math.pow(10, random.nextDouble(-3, 3));
        };
        return random.nextInt(3) == 0 ? -size : size;
    }

    /** A band with which the value stays finite: none, a few last digits, or up to more than the value itself. */
    public static double bandFor(double value, Random random) {
        double band = switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> Math.ulp(value) * (1 + random.nextInt(3));
            default -> Math.abs(value) * Math.pow(10, random.nextDouble(-16, 0.5));
        };
        return Double.isFinite(Math.abs(value) + band) ? band : 0;
    }

    /** Either end, or a number between them. */
    public static double within(double low, double high, Random random) {
        double share = random.nextDouble();
        return switch (random.nextInt(3)) {
            case 0 -> low;
            case 1 -> high;
            default -> Math.max(low, Math.min(high, low * (1 - share) + high * share));
        };
    }
}
