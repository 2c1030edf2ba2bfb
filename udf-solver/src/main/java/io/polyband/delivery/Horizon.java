package io.polyband.delivery;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** The standing up to which every one of the coordinators has delivered its results. Not thread-safe. */
public final class Horizon {
    private final Map<Integer, Standing> delivered = new HashMap<>();
    private int coordinators = 1;

    /** Hears from one of so many coordinators. */
    public void accept(int coordinator, int of, Standing standing) {
        coordinators = of;
        delivered.put(coordinator, standing);
    }

    public Standing standing() {
        return delivered.size() < coordinators
                ? Standing.NONE
                : Collections.min(delivered.values(), Comparator.comparingLong(Standing::pulse));
    }
}
