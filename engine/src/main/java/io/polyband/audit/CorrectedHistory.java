package io.polyband.audit;

import io.polyband.coordinator.Result;

/** Receives, in time order, results that keep the promise against all ticks wherever that could be checked. */
public interface CorrectedHistory {
    /** Where a record of the history comes from. */
    enum Origin {
        /** The job published it, and it is true from this time on. */
        PUBLISHED,
        /** The audit worked it out from the ticks. */
        CORRECTED,
        /** The job published it, and it could not be checked. */
        UNCHECKED
    }

    void add(Result result, Origin origin);
}
