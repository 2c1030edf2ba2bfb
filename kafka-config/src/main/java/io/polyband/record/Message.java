package io.polyband.record;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.feed.Json;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message between a source and the coordinator, as {@code replay --messages} writes it.
 *
 * @param value NaN in a band, and for an item that has no value
 */
public record Message(Kind kind, String item, long ts, double value, double band) {

    /** Who says what. */
    public enum Kind {
        REFRESH,
        NOTICE,
        BAND
    }

    public static Message of(Statement statement) {
        Kind kind = statement.isRefresh() ? Kind.REFRESH : Kind.NOTICE;
        return new Message(kind, statement.item(), statement.ts(), statement.value(), statement.band());
    }

    /** A band on its way to a source whose last value is {@code stated}. */
    public static Message of(long ts, String item, Band band, double stated) {
        return new Message(Kind.BAND, item, ts, Double.NaN, band.share() == 0 ? band.width() : band.at(stated));
    }

    public byte[] toJson() {
        return Json.object(json -> {
            json.writeStringField("kind", Json.word(kind));
            json.writeStringField("item", item);
            json.writeNumberField("ts", ts);
            if (kind != Kind.BAND) {
                Json.numberOrNull(json, "value", value);
            }
            json.writeNumberField("band", band);
        });
    }

    public static Optional<Message> read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        return Json.constant(Kind.class, json.path("kind"))
                .map(kind -> new Message(
                        kind,
                        json.path("item").asText(),
                        json.path("ts").asLong(),
                        json.path("value").asDouble(Double.NaN),
                        json.path("band").asDouble()));
    }
}
