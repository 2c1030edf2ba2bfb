package io.polyband.job.wire;

import io.polyband.delivery.Standing;
import io.polyband.timeline.Step;
import java.util.List;

/** From the timeline to the coordinators and the solver. */
public sealed interface Release {

    /** The next steps of a run. */
    record Steps(long run, List<Step> steps) implements Release {}

    /** Where the timeline stands after the steps so far. It comes ten times a second. */
    record Pulse(Standing standing) implements Release {}
}
