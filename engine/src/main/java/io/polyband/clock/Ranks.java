package io.polyband.clock;

/** A rank is a topic's index and a partition's number in one int. Ranks rise in the order that settles ties. */
public final class Ranks {
    private static final int PARTITION_BITS = 20;

    private Ranks() {}

    public static int of(int topic, int partition) {
        return (topic << PARTITION_BITS) | partition;
    }

    public static int topic(int rank) {
        return rank >>> PARTITION_BITS;
    }

    public static int partition(int rank) {
        return rank & ((1 << PARTITION_BITS) - 1);
    }
}
