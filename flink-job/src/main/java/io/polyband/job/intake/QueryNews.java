package io.polyband.job.intake;

import io.polyband.epoch.Start;
import io.polyband.query.QueryChange;
import io.polyband.record.DeadLetter;
import org.jspecify.annotations.Nullable;

/** What the source of queries has to say: of one record, or that the run starts. */
public record QueryNews(
        @Nullable QueryChange change,
        @Nullable DeadLetter unreadable,
        @Nullable Start start) {

    static QueryNews of(QueryChange change) {
        return new QueryNews(change, null, null);
    }

    public static QueryNews of(Start start) {
        return new QueryNews(null, null, start);
    }
}
