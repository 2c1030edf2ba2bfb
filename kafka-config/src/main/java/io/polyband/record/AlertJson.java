package io.polyband.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.alert.AlertChange;
import io.polyband.alert.Judgement;
import io.polyband.feed.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of the alerts topic. */
public final class AlertJson {
    private static final int ERROR_DIGITS = 3;

    private AlertJson() {}

    public static byte[] write(String job, AlertChange change) {
        Judgement cause = change.cause();
        Judgement.Ruling ruling = change.ruling();
        // No name's end can be taken for the start of the next.
        String identity = String.join(
                "\0",
                job,
                cause.query(),
                ruling.alert(),
                Json.word(ruling.verdict()),
                cause.ts() + " " + change.number());
        return Json.object(json -> {
            json.writeStringField(
                    "id", UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString());
            json.writeStringField("query", cause.query());
            json.writeStringField("alert", ruling.alert());
            json.writeStringField("verdict", Json.word(ruling.verdict()));
            json.writeStringField("previous", Json.word(change.previous()));
            json.writeNumberField("ts", cause.ts());
            Json.numberOrNull(json, "value", cause.value());
            Json.numberOrNull(json, "error", cause.error());
            json.writeStringField("direction", ruling.above() ? "above" : "below");
            Json.numberOrNull(json, "threshold", ruling.threshold());
            json.writeStringField("status", Json.word(cause.status()));
            if (cause.reason() != null) {
                json.writeStringField("reason", cause.reason());
            }
            if (!cause.keys().isEmpty()) {
                json.writeObjectFieldStart("keys");
                for (Judgement.Key key : cause.keys()) {
                    json.writeStringField(key.column(), key.cell());
                }
                json.writeEndObject();
            }
        });
    }

    /** The record as a tree; empty if it holds no change of an alert. */
    public static Optional<JsonNode> read(byte @Nullable [] record) {
        return Optional.of(Json.tree(record))
                .filter(json -> json.path("ts").canConvertToLong()
                        && Stream.of("id", "query", "alert", "verdict")
                                .allMatch(field -> json.path(field).isTextual()));
    }

    /** Whether the alert has gone with this record. */
    public static boolean isEnd(JsonNode change) {
        return change.path("status").asText().equals("removed");
    }

    /** A record in a sentence, such as "book: margin-call, below 120000: yes, at 119500.5 ± 303". */
    public static String describe(JsonNode change) {
        StringBuilder text = new StringBuilder(change.path("query").asText())
                .append(": ")
                .append(change.path("alert").asText());
        if (change.path("threshold").isNumber()) {
            text.append(", ")
                    .append(change.path("direction").asText())
                    .append(' ')
                    .append(plain(change.path("threshold").decimalValue()));
        }
        text.append(": ")
                .append(isEnd(change) ? "ended" : change.path("verdict").asText());
        if (change.path("value").isNumber()) {
            BigDecimal error = change.path("error").decimalValue().round(new MathContext(ERROR_DIGITS));
            BigDecimal value = change.path("value").decimalValue();
            int decimals = error.signum() == 0 ? value.scale() : ERROR_DIGITS + 1 - error.precision() + error.scale();
            text.append(", at ")
                    .append(plain(value.setScale(Math.max(0, decimals), RoundingMode.HALF_EVEN)))
                    .append(" ± ")
                    .append(plain(error));
        }
        return change.has("reason") ? text + " (" + change.path("reason").asText() + ")" : text.toString();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }
}
