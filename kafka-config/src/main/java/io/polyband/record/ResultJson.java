package io.polyband.record;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.coordinator.Result;
import io.polyband.feed.Json;
import io.polyband.input.Excerpt;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The records of the results topic. */
public final class ResultJson {

    /**
     * The most characters in all the names that a result lists. With the limits on a query's own names, a result then
     * fits a broker's default limit of 1 MB even if every character has to be escaped.
     */
    private static final int MAX_LISTED = 20_000;

    private ResultJson() {}

    /** A result without a time of sending, the same in every run. */
    public static byte[] write(Result result) {
        return Json.object(json -> writeFields(json, result));
    }

    /** A result as a job sends it, with the wall-clock time. */
    public static byte[] write(Result result, long sentAt) {
        return Json.object(json -> {
            writeFields(json, result);
            if (result.digest() != null) {
                json.writeStringField("digest", result.digest());
            }
            json.writeNumberField("run", result.run());
            json.writeNumberField("sentAt", sentAt);
        });
    }

    /** The result in a record; empty if it holds none, or one with a status from a later version. */
    public static Optional<Result> read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        if (!json.path("query").isTextual() || !json.path("ts").canConvertToLong()) {
            return Optional.empty();
        }
        List<String> items = new ArrayList<>();
        json.path("items").forEach(item -> items.add(item.asText()));
        Map<String, Alert.Verdict> alerts = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> alert : json.path("alerts").properties()) {
            alerts.put(
                    alert.getKey(),
                    Json.constant(Alert.Verdict.class, alert.getValue()).orElse(Alert.Verdict.UNCERTAIN));
        }
        return Json.constant(Result.Status.class, json.path("status"))
                .map(status -> new Result(
                        json.path("query").asText(),
                        json.path("ts").asLong(),
                        status,
                        json.path("value").asDouble(Double.NaN),
                        json.path("error").asDouble(Double.NaN),
                        json.has("reason")
                                ? new Result.Fault(json.path("reason").asText(), items)
                                : null,
                        json.path("late").asBoolean(),
                        json.path("revision").textValue(),
                        alerts,
                        json.path("refused").textValue(),
                        json.path("digest").textValue(),
                        json.path("run").asLong(Result.NO_RUN),
                        json.has("keys") ? readRows(json) : null));
    }

    private static Result.Rows readRows(JsonNode json) {
        Map<String, String> keys = new LinkedHashMap<>();
        json.path("keys")
                .properties()
                .forEach(key -> keys.put(key.getKey(), key.getValue().asText()));
        List<String> lacking = json.path(json.has("reason") ? "skippedItems" : "items")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        Map<String, Double> thresholds = new LinkedHashMap<>();
        json.path("thresholds")
                .properties()
                .forEach(
                        alert -> thresholds.put(alert.getKey(), alert.getValue().asDouble()));
        return new Result.Rows(
                keys,
                json.path("rows").asInt(Result.Rows.UNSAID),
                json.path("skipped").asInt(),
                lacking,
                thresholds);
    }

    private static void writeRows(JsonGenerator json, Result.Rows rows) throws IOException {
        json.writeObjectFieldStart("keys");
        for (Map.Entry<String, String> key : rows.keys().entrySet()) {
            json.writeStringField(key.getKey(), Excerpt.of(key.getValue(), Query.MAX_NAME_LENGTH));
        }
        json.writeEndObject();
        if (rows.rows() != Result.Rows.UNSAID) {
            json.writeNumberField("rows", rows.rows());
            json.writeNumberField("skipped", rows.skipped());
        }
        if (!rows.thresholds().isEmpty()) {
            json.writeObjectFieldStart("thresholds");
            int listed = 0;
            for (Map.Entry<String, Double> alert : rows.thresholds().entrySet()) {
                listed += alert.getKey().length();
                if (listed > MAX_LISTED) {
                    break;
                }
                json.writeNumberField(alert.getKey(), alert.getValue());
            }
            json.writeEndObject();
        }
    }

    private static void writeItems(JsonGenerator json, String field, List<String> items) throws IOException {
        json.writeArrayFieldStart(field);
        int listed = 0;
        for (String item : items) {
            listed += item.length();
            if (listed > MAX_LISTED) {
                break;
            }
            json.writeString(item);
        }
        json.writeEndArray();
    }

    private static void writeFields(JsonGenerator json, Result result) throws IOException {
        json.writeStringField("query", result.query());
        json.writeNumberField("ts", result.ts());
        if (result.hasValue()) {
            json.writeNumberField("value", result.value());
            json.writeNumberField("error", result.error());
        }
        json.writeStringField("status", result.status() == Result.Status.OK ? "ok" : Json.word(result.status()));
        if (result.fault() != null) {
            json.writeStringField("reason", result.fault().reason());
            writeItems(json, "items", result.fault().items());
        }
        Result.Rows rows = result.instance();
        if (rows != null) {
            writeRows(json, rows);
            if (!rows.lacking().isEmpty()) {
                writeItems(json, result.fault() == null ? "items" : "skippedItems", rows.lacking());
            }
        }
        if (result.late()) {
            json.writeBooleanField("late", true);
        }
        if (result.revision() != null) {
            json.writeStringField("revision", result.revision());
        }
        if (result.refused() != null) {
            json.writeStringField("refused", result.refused());
        }
        if (!result.alerts().isEmpty()) {
            json.writeObjectFieldStart("alerts");
            for (Map.Entry<String, Alert.Verdict> alert : result.alerts().entrySet()) {
                json.writeStringField(alert.getKey(), Json.word(alert.getValue()));
            }
            json.writeEndObject();
        }
    }
}
