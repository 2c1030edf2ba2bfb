package io.polyband.filter;

import io.polyband.time.Hours;
import org.jspecify.annotations.Nullable;

/** How long each item may be silent before it is stale. */
public interface Silences {

    /** In milliseconds, or {@link Filter#NEVER}. */
    long limitOf(String item);

    /** The hours within which an item's silence counts; null for all. */
    default @Nullable Hours hoursOf(String item) {
        return null;
    }
}
