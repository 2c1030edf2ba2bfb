package io.polyband.job.state;

import io.polyband.delivery.Totals;
import io.polyband.filter.Doubt;
import io.polyband.filter.Statement;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/** The pieces that state is made of. Savepoints hold them, so a change needs a new {@link StateFormat}. */
public final class Parts {
    /** Stored by position: add at the end only. */
    private static final List<Statement.Kind> KINDS = List.of(
            Statement.Kind.REFRESH,
            Statement.Kind.NOTICE,
            Statement.Kind.STALE,
            Statement.Kind.WITHDRAWN,
            Statement.Kind.LOST,
            Statement.Kind.BEHIND);

    /** Writes one value. */
    public interface Writer<T> {
        void write(T value, DataOutput out) throws IOException;
    }

    /** Reads one value. */
    public interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    private Parts() {}

    public static <T> void writeList(List<T> values, Writer<T> writer, DataOutput out) throws IOException {
        out.writeInt(values.size());
        for (T value : values) {
            writer.write(value, out);
        }
    }

    public static <T> List<T> readList(Reader<T> reader, DataInput in) throws IOException {
        int size = in.readInt();
        List<T> values = new ArrayList<>(size);
        while (values.size() < size) {
            values.add(reader.read(in));
        }
        return values;
    }

    static <T> void writeMap(Map<String, T> values, Writer<T> writer, DataOutput out) throws IOException {
        out.writeInt(values.size());
        for (Map.Entry<String, T> entry : values.entrySet()) {
            writeText(entry.getKey(), out);
            writer.write(entry.getValue(), out);
        }
    }

    static <T> Map<String, T> readMap(Reader<T> reader, DataInput in) throws IOException {
        Map<String, T> values = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.put(readText(in), reader.read(in));
        }
        return values;
    }

    static <T> void writeOptional(@Nullable T value, Writer<T> writer, DataOutput out) throws IOException {
        out.writeBoolean(value != null);
        if (value != null) {
            writer.write(value, out);
        }
    }

    public static <T> @Nullable T readOptional(Reader<T> reader, DataInput in) throws IOException {
        return in.readBoolean() ? reader.read(in) : null;
    }

    public static void writeText(String text, DataOutput out) throws IOException {
        StringValue.writeString(text, out);
    }

    public static String readText(DataInput in) throws IOException {
        return Objects.requireNonNull(StringValue.readString(in));
    }

    static void writeKind(Statement.Kind kind, DataOutput out) throws IOException {
        out.writeByte(KINDS.indexOf(kind));
    }

    public static Statement.Kind readKind(DataInput in) throws IOException {
        return KINDS.get(in.readByte());
    }

    public static Doubt readDoubt(DataInput in) throws IOException {
        return new Doubt(readKind(in), in.readLong());
    }

    /** A query as formats 1 to 3 have it. */
    public static Query readQuery(DataInput in) throws IOException {
        return new Query(
                readText(in),
                readText(in),
                new Bound(in.readDouble(), in.readDouble()),
                readOptional(Parts::readText, in),
                readList(Parts::readAlert, in));
    }

    public static QueryChange readChange(DataInput in) throws IOException {
        return new QueryChange(readText(in), readOptional(Parts::readQuery, in), readOptional(Parts::readText, in));
    }

    public static long[] readLongs(DataInput in) throws IOException {
        long[] longs = new long[in.readInt()];
        for (int index = 0; index < longs.length; index++) {
            longs[index] = in.readLong();
        }
        return longs;
    }

    static void writeTotals(Totals totals, DataOutput out) throws IOException {
        out.writeLong(totals.ticks());
        out.writeLong(totals.lateTicks());
        out.writeLong(totals.droppedTicks());
        out.writeLong(totals.refreshes());
        out.writeLong(totals.notices());
        out.writeLong(totals.unusedTicks());
    }

    static Totals readTotals(DataInput in) throws IOException {
        return new Totals(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private static Alert readAlert(DataInput in) throws IOException {
        return new Alert(readText(in), in.readBoolean(), in.readDouble());
    }
}
