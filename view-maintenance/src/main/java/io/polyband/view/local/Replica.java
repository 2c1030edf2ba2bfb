package io.polyband.view.local;

import io.polyband.view.field.StoredValues;
import io.polyband.view.field.Value;
import io.polyband.view.window.SlidingWindows;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;

/** A key's fields as they are handed to those who join events, with all that is needed to tell their confidence. */
public record Replica(Map<String, Value> fields, long fetchedAt, Decay decay) {
    public double confidenceAt(long time, SlidingWindows windows) {
        return decay.at(windows.slides(time - fetchedAt));
    }

    public void write(DataOutput out) throws IOException {
        StoredValues.writeFields(out, fields);
        out.writeLong(fetchedAt);
        decay.write(out);
    }

    public static Replica read(DataInput in) throws IOException {
        return new Replica(StoredValues.readFields(in), in.readLong(), Decay.read(in));
    }
}
