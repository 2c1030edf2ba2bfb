package io.polyband.job.upgrade;

import io.polyband.clock.TickClock;
import io.polyband.coordinator.Step;
import io.polyband.delivery.Totals;
import io.polyband.filter.Band;
import io.polyband.filter.FilterTimes;
import io.polyband.filter.ItemSnapshot;
import io.polyband.filter.Statement;
import io.polyband.job.state.Parts;
import io.polyband.query.QueryChange;
import java.io.DataInput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;

/** Reads one value of format 1 or 2. The first knows no doubt about an item, and no refused replacement of a query. */
final class OldState {

    /** The state of the one operator that ordered all statements. */
    record Timeline(
            List<Long> laneClocks,
            List<Statement> latest,
            List<QueryChange> liveQueries,
            List<String> fileIds,
            List<Step> pending) {}

    /** A lane's times, and the time of the latest tick that its clock knew of. */
    record Lane(FilterTimes times, long latest) {}

    private final DataInput in;
    private final boolean isFirst;

    OldState(byte[] bytes) throws IOException {
        in = new DataInputDeserializer(bytes);
        isFirst = in.readUnsignedByte() == 1;
    }

    Lane lane() throws IOException {
        long clock = in.readLong();
        if (isFirst) {
            long latest = in.readLong();
            return new Lane(new FilterTimes(clock, in.readLong(), TickClock.NONE), latest);
        }
        return new Lane(new FilterTimes(clock, in.readLong(), in.readLong()), in.readLong());
    }

    ItemSnapshot item() throws IOException {
        return new ItemSnapshot(
                Parts.readText(in),
                in.readLong(),
                in.readInt(),
                in.readDouble(),
                in.readDouble(),
                in.readLong(),
                Parts.readLongs(in),
                !isFirst && in.readBoolean(),
                isFirst ? null : Parts.readOptional(Parts::readDoubt, in),
                Band.EXACT);
    }

    /** Of the unused ticks, these formats counted only the dropped. */
    Totals totals() throws IOException {
        long ticks = in.readLong();
        long late = in.readLong();
        long dropped = in.readLong();
        return new Totals(ticks, late, dropped, in.readLong(), in.readLong(), dropped);
    }

    Timeline timeline() throws IOException {
        return new Timeline(
                Parts.readList(DataInput::readLong, in),
                Parts.readList(OldState::statement, in),
                Parts.readList(from -> isFirst ? QueryChange.put(Parts.readQuery(in)) : change(), in),
                Parts.readList(Parts::readText, in),
                Parts.readList(from -> step(), in));
    }

    private Step step() throws IOException {
        return new Step(in.readLong(), Parts.readList(OldState::statement, in), Parts.readList(from -> change(), in));
    }

    private QueryChange change() throws IOException {
        return isFirst
                ? new QueryChange(Parts.readText(in), Parts.readOptional(Parts::readQuery, in), null)
                : Parts.readChange(in);
    }

    private static Statement statement(DataInput in) throws IOException {
        return new Statement(
                Parts.readText(in),
                in.readLong(),
                Parts.readKind(in),
                in.readDouble(),
                in.readDouble(),
                in.readBoolean(),
                in.readInt());
    }
}
