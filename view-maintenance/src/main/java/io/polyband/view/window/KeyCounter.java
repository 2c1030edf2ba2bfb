package io.polyband.view.window;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts one key's events in sliding windows.
 *
 * <p>An event is not added to each of the size/slide windows that hold it. It is noted twice: as an arrival at the first
 * of them, and as a departure at the first one after them. Closing a window applies its notes to a running count and
 * hands that to the next window. So an event and a closing each touch two entries, however the windows overlap.
 */
public final class KeyCounter {
    /** What {@link #add} returns for an event that no open window holds. */
    public static final long NO_WINDOW = Long.MIN_VALUE;

    private static final Step NOTHING = new Step(0, 0, Long.MIN_VALUE);

    private final SlidingWindows windows;
    private final StateMap<Long, Step> steps;

    /**
     * What is known of a window that is still open.
     *
     * @param carried the count handed on by the window before, less the departures
     */
    public record Step(long carried, long arrivals, long latest) {
        public void write(DataOutput out) throws IOException {
            out.writeLong(carried);
            out.writeLong(arrivals);
            out.writeLong(latest);
        }

        public static Step read(DataInput in) throws IOException {
            return new Step(in.readLong(), in.readLong(), in.readLong());
        }
    }

    /** Counts in {@code steps}, which holds this key's open windows by their end. */
    public KeyCounter(SlidingWindows windows, StateMap<Long, Step> steps) {
        this.windows = windows;
        this.steps = steps;
    }

    /**
     * Counts some events of one pane, of which this is the latest, in those of their windows that end after {@code closedUpTo}.
     *
     * @return the end of the first of them, which the caller must {@link #close} in time, or {@link #NO_WINDOW}
     */
    public long add(long time, long events, long closedUpTo) {
        long first = windows.endAfter(Math.max(time, closedUpTo));
        long exit = windows.exitOf(time);
        if (first >= exit) {
            return NO_WINDOW;
        }
        merge(first, 0, events, time);
        merge(exit, -events, 0, Long.MIN_VALUE);
        return first;
    }

    /** Closes a window. Unless the key is absent from it, the caller must close the next one too. */
    public @Nullable KeyCount close(String key, long end) {
        Step step = steps.get(end);
        if (step == null) {
            return null;
        }
        steps.remove(end);
        long count = step.carried() + step.arrivals();
        if (count <= 0) {
            return null;
        }
        merge(end + windows.slide(), count, 0, step.latest());
        return new KeyCount(key, count, step.arrivals(), step.latest());
    }

    private void merge(long end, long carried, long arrivals, long latest) {
        Step old = Objects.requireNonNullElse(steps.get(end), NOTHING);
        steps.put(end, new Step(old.carried() + carried, old.arrivals() + arrivals, Math.max(old.latest(), latest)));
    }
}
