package io.polyband.view.policy;

import io.polyband.view.estimate.Expiry;
import io.polyband.view.field.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a policy may know of a key in the window that is being evaluated. Spans of time are in slides. */
public interface Candidate {

    String key();

    /** The end of the window, in epoch milliseconds. */
    long windowEnd();

    /** The cached fields, or null if the key has none yet. */
    @Nullable
    Map<String, Value> fields();

    /** The time since the cached fields were looked up. */
    double age();

    /** The time until the key's latest event leaves the window. */
    double stay();

    /** When the cached fields are expected to change. */
    Expiry expiry();

    /** The chance that the key changes on a schedule that is known. */
    double regularity();

    /** The chance that the answer for this key is wrong now. */
    double risk();

    /** The chance that an answer from a look-up made now is wrong this much later. */
    double riskAfterLookup(double slides);

    /** Whether the fields serve the events still to come, and not this window's row. */
    boolean servesEvents();

    /** The key's expected answers in the evaluation this much later: its chance to be in the window, or its events. */
    double presence(double slides);
}
