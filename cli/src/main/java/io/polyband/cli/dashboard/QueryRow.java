package io.polyband.cli.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import io.polyband.record.ResultJson;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What is known of one query. Its definition and its results come from different topics, in either order. */
final class QueryRow {
    private static final int LONGEST_EXPRESSION = 2_000;

    private final String id;
    private PlotPoints history = new PlotPoints();
    private @Nullable Query definition;
    private @Nullable Result latest;
    private byte @Nullable [] record;

    QueryRow(String id) {
        this.id = id;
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
        latest = result;
        record = original;
        if (result.status() == Result.Status.REMOVED) {
            history = new PlotPoints();
        } else {
            history.add(result, historyLimit);
        }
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

    String status() {
        return latest == null ? "waiting" : latest.status().name().toLowerCase(Locale.ROOT);
    }

    boolean passes(String filter) {
        return switch (filter) {
            case "" -> true;
            case "not-ok" -> latest == null || latest.status() != Result.Status.OK;
            case "alert" -> isAlerting();
            default -> status().equals(filter);
        };
    }

    List<String> items() {
        return definition == null ? List.of() : definition.compile().items();
    }

    private boolean isAlerting() {
        return latest != null && latest.alerts().containsValue(Alert.Verdict.YES);
    }

    void writeLine(ObjectNode json) {
        json.put("id", id).put("status", status()).put("alerting", isAlerting());
        if (latest != null && latest.hasValue()) {
            json.put("value", latest.value()).put("error", latest.error());
        }
        if (latest != null && latest.fault() != null) {
            json.put("reason", latest.fault().reason());
        }
    }

    /** An instance finds its family by the digest in its result. */
    void writeDetail(ObjectNode json, Function<String, @Nullable Query> families) {
        history.write(json.put("id", id).putArray("history"));
        if (latest != null) {
            json.putRawValue("result", new RawValue(new String(ResultJson.write(latest), StandardCharsets.UTF_8)));
        }
        Query shown = latest != null && latest.instance() != null
                ? families.apply(String.valueOf(latest.digest()))
                : definition;
        if (shown != null) {
            String expression = shown.expression();
            boolean cut = expression.length() > LONGEST_EXPRESSION;
            json.put("expression", cut ? expression.substring(0, LONGEST_EXPRESSION) + " ..." : expression);
            if (shown.from() != null) {
                json.put("family", shown.id()).put("from", shown.from().source());
            }
            Bound bound = shown.bound();
            boolean floored = bound.isPercent() && bound.floor() > 0;
            json.put(
                    "bound",
                    bound.text()
                            + (floored
                                    ? ", at least "
                                            + Bound.absolute(bound.floor()).text()
                                    : ""));
            ArrayNode alerts = json.putArray("alerts");
            shown.alerts().stream()
                    .filter(alert -> alert.formula() == null)
                    .forEach(alert ->
                            alerts.addObject().put("name", alert.name()).put("threshold", alert.threshold()));
        }
    }
}
