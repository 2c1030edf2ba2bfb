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
public record EventTally(long pane, long events, long missing, double right) {
    public EventTally plus(EventTally other) {
        return new EventTally(pane, events + other.events, missing + other.missing, right + other.right);
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(pane);
        out.writeLong(events);
        out.writeLong(missing);
        out.writeDouble(right);
    }

    public static EventTally read(DataInput in) throws IOException {
        return new EventTally(in.readLong(), in.readLong(), in.readLong(), in.readDouble());
    }
}
