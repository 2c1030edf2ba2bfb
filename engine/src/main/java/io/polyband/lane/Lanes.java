package io.polyband.lane;

import java.io.Serializable;
import java.util.stream.IntStream;

/**
 * Divides names among lanes. A lane is the unit of state and of rescaling, and ticks cross the network in one batch for
 * each lane. Savepoints depend on this method.
 *
 * @param count lanes have numbers below this
 * @param stride only its multiples are used
 */
public record Lanes(int count, int stride) implements Serializable {

    /** The lanes of a job that does not set Flink's maximum parallelism. */
    public static final Lanes DEFAULT = new Lanes(128, 1);

    /** The 32 lanes of a view, which were also the filter's in state of formats 1 and 2. */
    public static final Lanes FIRST = new Lanes(128, 4);

    public int of(String name) {
        int lane = (int) ((Integer.toUnsignedLong(name.hashCode() * 0x9E3779B9) * count) >>> Integer.SIZE);
        return stride == 1 ? lane : lane - lane % stride;
    }

    public IntStream all() {
        return IntStream.range(0, count / stride).map(index -> index * stride);
    }

    /** Which of so many subtasks has a lane. It is the one that has Flink's key group of that number. */
    public int subtask(int lane, int subtasks) {
        return lane * subtasks / count;
    }
}
