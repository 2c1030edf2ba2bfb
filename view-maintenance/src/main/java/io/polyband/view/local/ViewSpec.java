package io.polyband.view.local;

import io.polyband.view.where.Where;
import io.polyband.view.window.SlidingWindows;
import java.util.List;
import java.util.OptionalDouble;

/**
 * What a view computes, and what it may spend.
 *
 * @param fields the names of the background fields; empty to take whichever the service gives
 * @param budget the most keys to look up in one evaluation
 * @param accuracy the share of right answers that is enough; empty to spend the whole budget
 * @param maxKeys the most keys that the local view holds, and the most candidates in one window
 * @param timed whether look-ups are meant to tell when a value changed
 */
public record ViewSpec(
        SlidingWindows windows,
        Where where,
        List<String> fields,
        int budget,
        OptionalDouble accuracy,
        int maxKeys,
        Use use,
        boolean timed) {

    /** What the values are kept for, which settles what a look-up is worth. */
    public enum Use {
        /** A row for each key of a window. */
        WINDOWS,
        /** The events still to come. */
        EVENTS,
        /** The same, but an event has its key looked up if it needs to. So a key that has come only once is left alone. */
        EVENTS_THAT_WAIT
    }

    /** The same view with another budget and target. */
    public ViewSpec spending(int otherBudget, OptionalDouble otherAccuracy) {
        return new ViewSpec(windows, where, fields, otherBudget, otherAccuracy, maxKeys, use, timed);
    }
}
