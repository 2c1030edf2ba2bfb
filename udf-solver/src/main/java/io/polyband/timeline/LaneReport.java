package io.polyband.timeline;

import io.polyband.filter.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one lane of the filter has to say since its last report.
 *
 * @param run the job's run, or {@link #NOT_STARTED}
 * @param clock the lane will state nothing more at or before this time
 * @param resting whether the lane's clock has stopped for lack of ticks
 * @param change a change of queries whose items the lane is now stating; every lane reports every change, in order
 */
public record LaneReport(
        int lane,
        long run,
        long clock,
        boolean resting,
        List<Statement> statements,
        @Nullable QueryChange change,
        Totals counts) {

    /** The run of a lane that is still waiting for the queries topic to be read. */
    public static final long NOT_STARTED = 0;
}
