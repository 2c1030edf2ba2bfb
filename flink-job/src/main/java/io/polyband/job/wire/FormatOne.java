package io.polyband.job.wire;

import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import io.polyband.lane.Lane;
import io.polyband.timeline.QueryChange;
import io.polyband.timeline.Step;
import io.polyband.timeline.Timeline;
import java.io.DataInput;
import java.io.IOException;

/** Reads state of format 1, which knows no doubt about an item and no refused replacement of a query. */
final class FormatOne {
    private FormatOne() {}

    static Lane.State readLane(DataInput in) throws IOException {
        long clock = in.readLong();
        long latest = in.readLong();
        return new Lane.State(new Filter.Times(clock, in.readLong(), Long.MIN_VALUE), latest);
    }

    static ItemSnapshot readItem(DataInput in) throws IOException {
        return new ItemSnapshot(
                Parts.readText(in),
                in.readLong(),
                in.readInt(),
                in.readDouble(),
                in.readDouble(),
                in.readLong(),
                Parts.readLongs(in),
                false,
                null);
    }

    static QueryChange readQuery(DataInput in) throws IOException {
        return QueryChange.put(Parts.readQuery(in));
    }

    static Timeline.Snapshot readTimeline(DataInput in) throws IOException {
        return new Timeline.Snapshot(
                Parts.readList(DataInput::readLong, in),
                Parts.readList(Parts::readStatement, in),
                Parts.readList(FormatOne::readQuery, in),
                Parts.readList(Parts::readText, in),
                Parts.readList(FormatOne::readStep, in));
    }

    private static Step readStep(DataInput in) throws IOException {
        return new Step(
                in.readLong(), Parts.readList(Parts::readStatement, in), Parts.readList(FormatOne::readChange, in));
    }

    private static QueryChange readChange(DataInput in) throws IOException {
        return new QueryChange(Parts.readText(in), Parts.readOptional(Parts::readQuery, in), null);
    }
}
