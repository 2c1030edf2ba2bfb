package io.polyband.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.polyband.coordinator.Result;
import io.polyband.family.Family;
import io.polyband.feed.Json;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.record.ResultJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is known of one query or instance. Its definition and its results come from different topics, in either order. */
final class QueryRow {
    private static final int LONGEST_EXPRESSION = 2_000;

    private final String id;
    private final Map<String, Family> familiesByDigest;
    private PlotPoints history = new PlotPoints();
    private @Nullable Query definition;
    private @Nullable Result latest;
    private byte @Nullable [] record;

    QueryRow(String id, Map<String, Family> familiesByDigest) {
        this.id = id;
        this.familiesByDigest = familiesByDigest;
    }

    static Map<String, Integer> countByStatus(List<QueryRow> rows) {
        Map<String, Integer> statuses = new TreeMap<>();
        rows.forEach(row -> statuses.merge(row.status(), 1, Integer::sum));
        return statuses;
    }

    String id() {
        return id;
    }

    void define(@Nullable Query query) {
        definition = query;
    }

    void add(Result result, byte[] original, int historyLimit) {
        if (latest != null && result.isOutrunBy(latest)) {
            return;
        }
        boolean replaced = latest != null
                && !(Objects.equals(latest.digest(), result.digest())
                        && Objects.equals(latest.revision(), result.revision()));
        latest = result;
        record = original;
        if (result.status() == Result.Status.REMOVED) {
            history = new PlotPoints();
        } else {
            history.add(result, replaced, historyLimit);
        }
    }

    /** Returns whether it had such a result. */
    boolean forgetResultBefore(long run) {
        boolean outdated = latest != null && latest.run() < run && !isGone();
        if (outdated) {
            latest = null;
            record = null;
        }
        return outdated;
    }

    /** The latest result, exactly as it is on the topic. */
    byte @Nullable [] record() {
        return record;
    }

    /** Whether the query is no longer part of the job, or never was. */
    boolean isGone() {
        return latest == null ? definition == null : latest.status() == Result.Status.REMOVED;
    }

    boolean hasResult() {
        return latest != null;
    }

    boolean isDefined() {
        return definition != null;
    }

    boolean isAlerting() {
        return latest != null && latest.alerts().containsValue(Alert.Verdict.YES);
    }

    /** An instance finds its family by the digest in its result. */
    @Nullable
    Family family() {
        return latest == null || latest.instance() == null ? null : familiesByDigest.get(latest.digest());
    }

    /** Its definition or its family's. */
    @Nullable
    Query query() {
        Family family = family();
        return family != null ? family.query() : latest != null && latest.instance() != null ? null : definition;
    }

    /** The family under which it is listed. One without placeholders is listed as its one instance. */
    Optional<String> group() {
        return Optional.ofNullable(family())
                .filter(family -> !family.keys().isEmpty())
                .map(family -> family.query().id());
    }

    double value() {
        return latest == null ? Double.NaN : latest.value();
    }

    /** How many bounds its value is short of its nearest threshold: negative beyond it, and NaN if there is none. */
    double boundsToAlert() {
        Query query = query();
        return query == null
                ? Double.NaN
                : alerts().stream()
                        .mapToDouble(alert -> (alert.above() ? 1 : -1)
                                * (alert.threshold() - value())
                                / query.bound().at(value()))
                        .filter(distance -> !Double.isNaN(distance))
                        .min()
                        .orElse(Double.NaN);
    }

    boolean passes(String filter) {
        return switch (filter) {
            case "" -> true;
            case "not-ok" -> latest == null || latest.status() != Result.Status.OK;
            case "alert" -> isAlerting();
            default -> status().equals(filter);
        };
    }

    void writeLine(ObjectNode json) {
        json.put("id", id).put("status", status()).put("alerting", isAlerting());
        Query query = query();
        if (latest != null && latest.hasValue()) {
            json.put("value", latest.value()).put("error", latest.error());
            json.put("allowed", query == null ? null : query.bound().at(latest.value()));
        }
        if (latest != null && latest.fault() != null) {
            json.put("reason", latest.fault().reason());
        }
    }

    void writeDetail(ObjectNode json) {
        writeLine(json);
        history.write(json);
        group().ifPresent(family -> json.put("family", family));
        ArrayNode alerts = json.putArray("alerts");
        if (latest != null) {
            json.putRawValue("result", new RawValue(new String(ResultJson.write(latest), UTF_8)));
        }
        if (latest != null && !isGone()) {
            List<Alert> known = alerts();
            latest.alerts().forEach((name, verdict) -> {
                ObjectNode own = alerts.addObject().put("alert", name).put("verdict", Json.word(verdict));
                known.stream()
                        .filter(alert -> alert.name().equals(name) && !Double.isNaN(alert.threshold()))
                        .forEach(alert -> own.put("direction", alert.above() ? "above" : "below")
                                .put("threshold", alert.threshold()));
            });
        }
        Query shown = query();
        if (shown != null) {
            Bound bound = shown.bound();
            json.put("expression", Excerpt.of(shown.expression(), LONGEST_EXPRESSION));
            json.put(
                    "bound",
                    bound.text()
                            + (bound.isPercent() && bound.floor() > 0
                                    ? ", at least "
                                            + Bound.absolute(bound.floor()).text()
                                    : ""));
        }
    }

    private String status() {
        return latest == null ? "waiting" : Json.word(latest.status());
    }

    /** With an instance's own thresholds. */
    private List<Alert> alerts() {
        Query query = query();
        Result.Rows rows = latest == null ? null : latest.instance();
        return query == null
                ? List.of()
                : query.alerts().stream()
                        .map(alert -> rows == null
                                ? alert
                                : alert.at(rows.thresholds().getOrDefault(alert.name(), alert.threshold())))
                        .toList();
    }
}
