package io.polyband.audit;

/** What keeps a result from being checked. */
public enum Obstacle {
    /** An item's newest tick may be one that is gone, or that the job was told to skip. */
    TICKS_GONE,
    /** The result answers a definition that neither the file nor the queries topic holds. */
    DEFINITION_GONE,
    /** The query has no result for the time, or none that is known to be its last word. */
    NO_RESULT,
    /** The formula may or may not be defined, within its sources' bands or within rounding. */
    UNDECIDABLE
}
