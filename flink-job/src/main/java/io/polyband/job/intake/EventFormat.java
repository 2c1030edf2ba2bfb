package io.polyband.job.intake;

import io.polyband.feed.TickDecoder;
import io.polyband.filter.Tick;
import java.io.Serializable;

/** Lets a {@link TickSource} read a view's events, so that they get the ticks' clock, pacing and dead letters. */
public interface EventFormat extends Serializable {

    /** Tells this reader's consumer group from the job's others. */
    String name();

    /** Reads a record's events, each as a tick. */
    TickDecoder decoder();

    /** The lane of such a tick. */
    int lane(Tick tick);
}
