package io.polyband.job.wire;

import io.polyband.filter.Doubt;
import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import io.polyband.lane.Lane;
import io.polyband.timeline.QueryChange;
import io.polyband.timeline.Timeline;
import io.polyband.timeline.Totals;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * How one kind of state is stored: as bytes that start with the format's version. Flink sees byte arrays only, so no
 * class name of ours is in a savepoint. Every later version must still read the earlier ones.
 */
public final class StateFormat<T> {
    private static final int VERSION = 2;

    public static final StateFormat<Lane.State> LANE =
            new StateFormat<>(StateFormat::writeLane, StateFormat::readLane, FormatOne::readLane);
    public static final StateFormat<ItemSnapshot> ITEM =
            new StateFormat<>(StateFormat::writeItem, StateFormat::readItem, FormatOne::readItem);
    public static final StateFormat<QueryChange> QUERY =
            new StateFormat<>(Parts::writeChange, Parts::readChange, FormatOne::readQuery);
    public static final StateFormat<Totals> TOTALS =
            new StateFormat<>(Parts::writeTotals, Parts::readTotals, Parts::readTotals);
    public static final StateFormat<Timeline.Snapshot> TIMELINE =
            new StateFormat<>(StateFormat::writeTimeline, StateFormat::readTimeline, FormatOne::readTimeline);

    private final Parts.Writer<T> writer;
    private final Parts.Reader<T> reader;
    private final Parts.Reader<T> formatOne;

    private StateFormat(Parts.Writer<T> writer, Parts.Reader<T> reader, Parts.Reader<T> formatOne) {
        this.writer = writer;
        this.reader = reader;
        this.formatOne = formatOne;
    }

    public byte[] write(T value) {
        DataOutputSerializer out = new DataOutputSerializer(128);
        try {
            out.writeByte(VERSION);
            writer.write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.getCopyOfBuffer();
    }

    public T read(byte[] bytes) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        int version = in.readUnsignedByte();
        return switch (version) {
            case 1 -> formatOne.read(in);
            case VERSION -> reader.read(in);
            default ->
                throw new IOException("the saved state has format " + version + ", which needs a later Polyband");
        };
    }

    private static void writeLane(Lane.State lane, DataOutput out) throws IOException {
        out.writeLong(lane.times().clock());
        out.writeLong(lane.times().droppedUntil());
        out.writeLong(lane.times().lostUntil());
        out.writeLong(lane.latest());
    }

    private static Lane.State readLane(DataInput in) throws IOException {
        return new Lane.State(new Filter.Times(in.readLong(), in.readLong(), in.readLong()), in.readLong());
    }

    private static void writeItem(ItemSnapshot item, DataOutput out) throws IOException {
        Parts.writeText(item.item(), out);
        out.writeLong(item.ts());
        out.writeInt(item.rank());
        out.writeDouble(item.value());
        out.writeDouble(item.sourceBand());
        out.writeLong(item.validForMs());
        out.writeInt(item.waiting().length);
        ByteBuffer waiting = ByteBuffer.allocate(item.waiting().length * Long.BYTES);
        waiting.asLongBuffer().put(item.waiting());
        out.write(waiting.array());
        out.writeBoolean(item.strewn());
        Parts.writeOptional(item.doubt(), StateFormat::writeDoubt, out);
    }

    private static ItemSnapshot readItem(DataInput in) throws IOException {
        return new ItemSnapshot(
                Parts.readText(in),
                in.readLong(),
                in.readInt(),
                in.readDouble(),
                in.readDouble(),
                in.readLong(),
                Parts.readLongs(in),
                in.readBoolean(),
                Parts.readOptional(from -> new Doubt(Parts.readKind(from), from.readLong()), in));
    }

    private static void writeDoubt(Doubt doubt, DataOutput out) throws IOException {
        Parts.writeKind(doubt.kind(), out);
        out.writeLong(doubt.until());
    }

    private static void writeTimeline(Timeline.Snapshot timeline, DataOutput out) throws IOException {
        Parts.writeList(timeline.laneClocks(), (clock, to) -> to.writeLong(clock), out);
        Parts.writeList(timeline.latest(), Parts::writeStatement, out);
        Parts.writeList(timeline.liveQueries(), Parts::writeChange, out);
        Parts.writeList(timeline.fileIds(), Parts::writeText, out);
        Parts.writeList(timeline.pending(), Parts::writeStep, out);
    }

    private static Timeline.Snapshot readTimeline(DataInput in) throws IOException {
        return new Timeline.Snapshot(
                Parts.readList(DataInput::readLong, in),
                Parts.readList(Parts::readStatement, in),
                Parts.readList(Parts::readChange, in),
                Parts.readList(Parts::readText, in),
                Parts.readList(Parts::readStep, in));
    }
}
