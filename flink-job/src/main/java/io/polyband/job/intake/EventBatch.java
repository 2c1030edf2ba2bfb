package io.polyband.job.intake;

import io.polyband.clock.Progress;
import io.polyband.view.join.KeyedEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * One reader's events for one lane of a view, packed into bytes.
 *
 * @param progress the reader's, after these events; null once they have been counted
 * @param turn in which the lane has asked for their keys; 0 if it has not
 */
@SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
public record EventBatch(int lane, byte[] events, @Nullable Progress progress, long turn) {
    private static final int USUAL_BYTES = 4096;
    private static final int MOST_KEPT_BYTES = 1 << 20;

    public List<KeyedEvent> unpack() throws IOException {
        List<KeyedEvent> all = new ArrayList<>();
        for (DataInputDeserializer in = new DataInputDeserializer(events); in.available() > 0; ) {
            all.add(KeyedEvent.read(in));
        }
        return all;
    }

    /** Gathers one lane's events, batch after batch. Not thread-safe. */
    public static final class Builder {
        private final int lane;
        private DataOutputSerializer out = new DataOutputSerializer(USUAL_BYTES);

        public Builder(int lane) {
            this.lane = lane;
        }

        public void add(KeyedEvent event) {
            try {
                event.write(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The batch of the events added since the last one. */
        public EventBatch build(Progress progress) {
            byte[] events = out.getCopyOfBuffer();
            out.clear();
            out = events.length > MOST_KEPT_BYTES ? new DataOutputSerializer(USUAL_BYTES) : out;
            return new EventBatch(lane, events, progress, 0);
        }
    }
}
