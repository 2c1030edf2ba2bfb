package io.polyband.view.join;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What went out of the events of one pane, or of several.
 *
 * @param missing the events without fields
 * @param right the sum of all their confidences
 */
public record Tally(long pane, long events, long missing, double right) {
    public Tally plus(Tally other) {
        return new Tally(pane, events + other.events, missing + other.missing, right + other.right);
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(pane);
        out.writeLong(events);
        out.writeLong(missing);
        out.writeDouble(right);
    }

    public static Tally read(DataInput in) throws IOException {
        return new Tally(in.readLong(), in.readLong(), in.readLong(), in.readDouble());
    }
}
