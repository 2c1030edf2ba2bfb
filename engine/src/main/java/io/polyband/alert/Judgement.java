package io.polyband.alert;

import io.polyband.coordinator.Result;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one result says of its query's alerts. It has no rulings if the query has ended, or no longer has alerts.
 *
 * @param value NaN, like {@code error}, if the result has none
 */
public record Judgement(
        String query,
        long ts,
        Result.Status status,
        double value,
        double error,
        @Nullable String reason,
        List<Key> keys,
        List<Ruling> rulings) {

    /** One of the cells that an instance's id is made of. */
    public record Key(String column, String cell) {}

    /** An alert's verdict. The threshold is NaN if it is not known. */
    public record Ruling(String alert, boolean above, double threshold, long holdMs, Alert.Verdict verdict) {}

    static Judgement of(Result result, List<Ruling> rulings) {
        Result.Rows rows = result.instance();
        List<Key> keys = new ArrayList<>(0);
        if (rows != null) {
            rows.keys().forEach((column, cell) -> keys.add(new Key(column, Excerpt.of(cell, Query.MAX_NAME_LENGTH))));
        }
        String reason = result.fault() == null ? null : result.fault().reason();
        return new Judgement(
                result.query(), result.ts(), result.status(), result.value(), result.error(), reason, keys, rulings);
    }

    /** Whether any of its verdicts has to wait before it is announced. */
    public boolean needsTime() {
        return rulings.stream().anyMatch(ruling -> ruling.holdMs() > 0);
    }

    Judgement only(Ruling ruling) {
        return new Judgement(query, ts, status, value, error, reason, keys, List.of(ruling));
    }
}
