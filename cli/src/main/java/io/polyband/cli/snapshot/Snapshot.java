package io.polyband.cli.snapshot;

import io.polyband.coordinator.Result;
import io.polyband.record.ResultJson;
import java.util.List;

/** The results that stand at a time, in the order of their queries' ids. */
public record Snapshot(long ts, List<Entry> entries) {
    /** A result, and its record on the topic. */
    @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
    public record Entry(Result result, byte[] record) {
        /** A result that is on no topic. */
        static Entry of(Result result) {
            return new Entry(result, ResultJson.write(result));
        }
    }
}
