package io.polyband.coordinator;

import io.polyband.query.Alert;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * From {@code ts} until the query's next result, its true value lies within {@code value} ± {@code error}.
 *
 * @param value NaN, like {@code error}, when the status is unknown or removed
 * @param fault why the status is not ok, or why a threshold is not known
 * @param late whether a late tick caused this result
 * @param alerts a verdict for each alert's name
 * @param refused why the latest replacement for this query was refused, if it was
 * @param digest the {@link io.polyband.query.Digest} of the query that this answers, if it is known
 * @param instance what only an instance of a family has
 * @param run rises with every start and restore of a job; {@link #NO_RUN} if no job said which this came from
 */
public record Result(
        String query,
        long ts,
        Status status,
        double value,
        double error,
        @Nullable Fault fault,
        boolean late,
        @Nullable String revision,
        Map<String, Alert.Verdict> alerts,
        @Nullable String refused,
        @Nullable String digest,
        long run,
        @Nullable Rows instance) {

    /**
     * An instance's keys, and what it is made of.
     *
     * @param rows how many it has, the skipped included; {@link #UNSAID} unless its family skips
     * @param lacking the items for want of which rows are skipped
     * @param thresholds of the alerts that take theirs from its columns, where they are known
     */
    public record Rows(
            Map<String, String> keys, int rows, int skipped, List<String> lacking, Map<String, Double> thresholds) {
        public static final int UNSAID = -1;

        /** Those of an instance that has nothing to say but its keys. */
        public Rows(Map<String, String> keys) {
            this(keys, UNSAID, 0, List.of(), Map.of());
        }

        Rows withThresholdsOf(List<Alert> alerts) {
            Map<String, Double> own = new LinkedHashMap<>();
            alerts.stream()
                    .filter(alert -> alert.formula() != null && Double.isFinite(alert.threshold()))
                    .forEach(alert -> own.put(alert.name(), alert.threshold()));
            return own.isEmpty() ? this : new Rows(keys, rows, skipped, lacking, own);
        }
    }

    /** Below every run. */
    public static final long NO_RUN = 0;

    /** A result that comes from no job. */
    public Result(
            String query,
            long ts,
            Status status,
            double value,
            double error,
            @Nullable Fault fault,
            boolean late,
            @Nullable String revision,
            Map<String, Alert.Verdict> alerts) {
        this(query, ts, status, value, error, fault, late, revision, alerts, null, null, NO_RUN, null);
    }

    /** How far a result can be relied on. */
    public enum Status {
        /** The error is within the bound. */
        OK,
        /** The error is true, but above the bound. */
        DEGRADED,
        /** An item is silent, or ticks of it may be missing; value and error hold for the last that was read. */
        STALE,
        /** There is no value. */
        UNKNOWN,
        /** The query's last result. */
        REMOVED
    }

    /** A reason in words, and the items at fault. */
    public record Fault(String reason, List<String> items) {
        /** The most items that one result lists. */
        public static final int MAX_ITEMS = 100;

        /** Part of the reason when an item has never had a value. */
        public static final String NO_TICK = "an item has no tick yet";

        /** Part of the reason when ticks are missing. */
        public static final String TICKS_LOST =
                "ticks were lost (deleted unread, or dropped), and an item has not ticked since";
    }

    public boolean hasValue() {
        return !Double.isNaN(value);
    }

    /** Whether a reader who has seen {@code other}, of the same query, ignores this: it comes from a replaced run. */
    public boolean isOutrunBy(Result other) {
        return run != NO_RUN && run < other.run;
    }

    /** The same result, as that of a job's run. */
    public Result inRun(long number) {
        return new Result(
                query, ts, status, value, error, fault, late, revision, alerts, refused, digest, number, instance);
    }

    /** The same value as a stale one, with no verdict but uncertain. */
    public Result doubted(Fault why) {
        Map<String, Alert.Verdict> open = new LinkedHashMap<>(alerts);
        open.replaceAll((name, verdict) -> Alert.Verdict.UNCERTAIN);
        return new Result(
                query, ts, Status.STALE, value, error, why, late, revision, open, refused, digest, run, instance);
    }

    /** The same result with another reason. */
    public Result with(Fault why) {
        return new Result(query, ts, status, value, error, why, late, revision, alerts, refused, digest, run, instance);
    }

    /** The same claim, as of another time. */
    public Result at(long other) {
        return new Result(
                query,
                other,
                status,
                value,
                error,
                fault,
                late && other == ts,
                revision,
                alerts,
                refused,
                digest,
                run,
                instance);
    }

    /** The same claim, made again as of a later time. */
    Result repeatedAt(long later) {
        return new Result(
                query, later, status, value, error, fault, false, revision, alerts, refused, digest, run, instance);
    }
}
