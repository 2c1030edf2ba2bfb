package io.polyband.view.field;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** The stored form of fields and of text of any length. */
public final class StoredValues {
    private static final int NULL = 0;
    private static final int NUMERIC = 1;
    private static final int TEXT = 2;
    private static final int FLAG = 3;
    private static final int JSON = 4;

    private StoredValues() {}

    public static void writeFields(DataOutput out, Map<String, Value> fields) throws IOException {
        out.writeInt(fields.size());
        for (Map.Entry<String, Value> field : fields.entrySet()) {
            writeText(out, field.getKey());
            write(out, field.getValue());
        }
    }

    public static Map<String, Value> readFields(DataInput in) throws IOException {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            fields.put(readText(in), read(in));
        }
        return fields;
    }

    public static void writeText(DataOutput out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static String readText(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static void write(DataOutput out, Value value) throws IOException {
        if (value instanceof Value.Numeric numeric) {
            out.writeByte(NUMERIC);
            writeText(out, numeric.exact().toString());
        } else if (value instanceof Value.Text text) {
            out.writeByte(TEXT);
            writeText(out, text.text());
        } else if (value instanceof Value.Json json) {
            out.writeByte(JSON);
            writeText(out, json.text());
        } else if (value instanceof Value.Flag flag) {
            out.writeByte(FLAG);
            out.writeBoolean(flag.set());
        } else {
            out.writeByte(NULL);
        }
    }

    private static Value read(DataInput in) throws IOException {
        int kind = in.readByte();
        return switch (kind) {
            case NULL -> new Value.Null();
            case NUMERIC -> new Value.Numeric(new BigDecimal(readText(in)));
            case TEXT -> new Value.Text(readText(in));
            case JSON -> new Value.Json(readText(in));
            case FLAG -> new Value.Flag(in.readBoolean());
            default -> throw new IOException("unknown kind of stored value: " + kind);
        };
    }
}
