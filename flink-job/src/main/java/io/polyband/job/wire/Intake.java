package io.polyband.job.wire;

import io.polyband.record.BandRecord;
import io.polyband.record.DeadLetter;
import io.polyband.timeline.QueryChange;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the sources hand to the job. */
public sealed interface Intake {

    /** For one lane of the filter. */
    record Ticks(TickBatch batch) implements Intake {}

    /** For the lane of the band's item. */
    record NewBand(BandRecord record) implements Intake {}

    /** For every lane. */
    record Change(QueryChange change) implements Intake {}

    /**
     * For every lane, once after each start: the changes that the topic held then have all been sent.
     *
     * @param onlyIds if changes may have been missed, the ids that the topic knows; any other live query has ended
     */
    record Start(long run, @Nullable Set<String> onlyIds) implements Intake {}

    /** For the dead-letter topic. */
    record Unreadable(DeadLetter letter) implements Intake {}
}
