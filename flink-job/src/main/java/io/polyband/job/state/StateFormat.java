package io.polyband.job.state;

import io.polyband.alert.Announcer;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Catalog;
import io.polyband.epoch.Sequencer;
import io.polyband.filter.Band;
import io.polyband.filter.Doubt;
import io.polyband.filter.FilterTimes;
import io.polyband.filter.ItemSnapshot;
import io.polyband.job.sink.Outgoing;
import io.polyband.plan.SavedQuery;
import io.polyband.query.QueryChange;
import io.polyband.summary.Account;
import io.polyband.table.TableRow;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/** How one kind of state is stored: as bytes that start with the format's version. Every later version must still read them. */
public final class StateFormat<T> {
    private static final int VERSION = 5;

    /** The oldest format that the same operators wrote. Those before it are read by the upgrade. */
    private static final int OLDEST = 3;

    public static final StateFormat<Sequencer.State> CLOCK =
            new StateFormat<>(StateFormat::writeClock, StateFormat::readClock);
    public static final StateFormat<SavedQuery> QUERY = new StateFormat<>(
            StateFormat::writeQuery,
            in -> readQuery(FamilyParts::readChange, in),
            in -> readQuery(Parts::readChange, in));
    public static final StateFormat<FilterTimes> LANE = new StateFormat<>(
            StateFormat::writeLane,
            StateFormat::readLane,
            in -> new FilterTimes(in.readLong(), in.readLong(), in.readLong()));
    public static final StateFormat<ItemSnapshot> ITEM =
            new StateFormat<>(StateFormat::writeItem, StateFormat::readItem);
    public static final StateFormat<Totals> TOTALS = new StateFormat<>(Parts::writeTotals, Parts::readTotals);
    public static final StateFormat<Catalog.Saved> CATALOG =
            new StateFormat<>(FamilyParts::writeCatalog, FamilyParts::readCatalog);
    public static final StateFormat<TableRow> ROW = new StateFormat<>(FamilyParts::writeRow, FamilyParts::readRow);
    public static final StateFormat<List<TableRow>> ROWS = new StateFormat<>(
            (rows, out) -> Parts.writeList(rows, FamilyParts::writeRow, out),
            in -> Parts.readList(FamilyParts::readRow, in));
    public static final StateFormat<Account> ACCOUNT =
            new StateFormat<>(FamilyParts::writeAccount, FamilyParts::readAccount);

    public static final StateFormat<Announcer.Saved> ALERTS =
            new StateFormat<>(AlertParts::writeAlerts, AlertParts::readAlerts);
    public static final StateFormat<List<Outgoing>> OUTBOX =
            new StateFormat<>(AlertParts::writeOutbox, AlertParts::readOutbox);
    public static final StateFormat<TopicPosition> POSITION =
            new StateFormat<>(AlertParts::writePosition, AlertParts::readPosition);

    private final Parts.Writer<T> writer;
    private final Parts.Reader<T> reader;

    private final Parts.Reader<T> oldestReader;

    private StateFormat(Parts.Writer<T> writer, Parts.Reader<T> reader) {
        this(writer, reader, reader);
    }

    private StateFormat(Parts.Writer<T> writer, Parts.Reader<T> reader, Parts.Reader<T> oldestReader) {
        this.oldestReader = oldestReader;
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
        if (version > VERSION || version < OLDEST) {
            throw new IOException("the saved state has format " + version + ", which needs a later Polyband");
        }
        return (version == OLDEST ? oldestReader : reader).read(in);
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
        Parts.writeOptional(query.live(), FamilyParts::writeChange, out);
        Parts.writeText(query.digest(), out);
    }

    private static SavedQuery readQuery(Parts.Reader<QueryChange> change, DataInput in) throws IOException {
        return new SavedQuery(Parts.readText(in), Parts.readOptional(change, in), Parts.readText(in));
    }

    private static void writeLane(FilterTimes times, DataOutput out) throws IOException {
        out.writeLong(times.clock());
        out.writeLong(times.droppedUntil());
        out.writeLong(times.lostUntil());
        Parts.writeMap(times.missed(), (until, to) -> to.writeLong(until), out);
    }

    private static FilterTimes readLane(DataInput in) throws IOException {
        return new FilterTimes(in.readLong(), in.readLong(), in.readLong(), Parts.readMap(DataInput::readLong, in));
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

    /** Without its least width, which makes it narrower until the solver has sent it again. */
    private static void writeBand(Band band, DataOutput out) throws IOException {
        for (double number : new double[] {band.width(), band.share(), band.low(), band.high(), band.shrink()}) {
            out.writeDouble(number);
        }
    }

    private static Band readBand(DataInput in) throws IOException {
        return new Band(in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble(), in.readDouble());
    }
}
