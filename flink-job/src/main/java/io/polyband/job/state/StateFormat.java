package io.polyband.job.state;

import io.polyband.delivery.Totals;
import io.polyband.epoch.Sequencer;
import io.polyband.filter.Band;
import io.polyband.filter.Doubt;
import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import io.polyband.plan.SavedQuery;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** How one kind of state is stored: as bytes that start with the format's version. Every later version must still read them. */
public final class StateFormat<T> {
    private static final int VERSION = 3;

    public static final StateFormat<Sequencer.State> CLOCK =
            new StateFormat<>(StateFormat::writeClock, StateFormat::readClock);
    public static final StateFormat<SavedQuery> QUERY =
            new StateFormat<>(StateFormat::writeQuery, StateFormat::readQuery);
    public static final StateFormat<Filter.Times> LANE =
            new StateFormat<>(StateFormat::writeLane, StateFormat::readLane);
    public static final StateFormat<ItemSnapshot> ITEM =
            new StateFormat<>(StateFormat::writeItem, StateFormat::readItem);
    public static final StateFormat<Totals> TOTALS = new StateFormat<>(Parts::writeTotals, Parts::readTotals);

    private final Parts.Writer<T> writer;
    private final Parts.Reader<T> reader;

    private StateFormat(Parts.Writer<T> writer, Parts.Reader<T> reader) {
        this.writer = writer;
        this.reader = reader;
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
        if (version != VERSION) {
            throw new IOException("the saved state has format " + version + ", which needs a later Polyband");
        }
        return reader.read(in);
    }

    private static void writeClock(Sequencer.State clock, DataOutput out) throws IOException {
        out.writeLong(clock.time());
        out.writeLong(clock.latest());
    }

    private static Sequencer.State readClock(DataInput in) throws IOException {
        return new Sequencer.State(in.readLong(), in.readLong());
    }

    private static void writeQuery(SavedQuery query, DataOutput out) throws IOException {
        Parts.writeText(query.id(), out);
        Parts.writeOptional(query.live(), Parts::writeChange, out);
        Parts.writeText(query.digest(), out);
    }

    private static SavedQuery readQuery(DataInput in) throws IOException {
        return new SavedQuery(Parts.readText(in), Parts.readOptional(Parts::readChange, in), Parts.readText(in));
    }

    private static void writeLane(Filter.Times times, DataOutput out) throws IOException {
        out.writeLong(times.clock());
        out.writeLong(times.droppedUntil());
        out.writeLong(times.lostUntil());
    }

    private static Filter.Times readLane(DataInput in) throws IOException {
        return new Filter.Times(in.readLong(), in.readLong(), in.readLong());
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
        Parts.writeOptional(item.band().equals(Band.EXACT) ? null : item.band(), StateFormat::writeBand, out);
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
                Parts.readOptional(Parts::readDoubt, in),
                Objects.requireNonNullElse(Parts.readOptional(StateFormat::readBand, in), Band.EXACT));
    }

    private static void writeDoubt(Doubt doubt, DataOutput out) throws IOException {
        Parts.writeKind(doubt.kind(), out);
        out.writeLong(doubt.until());
    }

    private static void writeBand(Band band, DataOutput out) throws IOException {
        for (double number : new double[] {band.width(), band.share(), band.low(), band.high(), band.shrink()}) {
            out.writeDouble(number);
        }
    }

    private static Band readBand(DataInput in) throws IOException {
        return new Band(in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble());
    }
}
