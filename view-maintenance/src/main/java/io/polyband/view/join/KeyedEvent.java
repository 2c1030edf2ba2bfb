package io.polyband.view.join;

import io.polyband.view.field.StoredValues;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * One key of an event.
 *
 * @param json the event in UTF-8, if it is to go out
 * @param backlog whether it had been in its topic for longer than it may wait, when it was read
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record KeyedEvent(String key, long ts, byte[] json, boolean backlog) {
    public void write(DataOutput out) throws IOException {
        StoredValues.writeText(out, key);
        out.writeLong(ts);
        out.writeInt(json.length);
        out.write(json);
        out.writeBoolean(backlog);
    }

    public static KeyedEvent read(DataInput in) throws IOException {
        String key = StoredValues.readText(in);
        long ts = in.readLong();
        byte[] json = new byte[in.readInt()];
        in.readFully(json);
        return new KeyedEvent(key, ts, json, in.readBoolean());
    }
}
