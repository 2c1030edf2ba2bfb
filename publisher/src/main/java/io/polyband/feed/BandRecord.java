package io.polyband.feed;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.filter.Band;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record of the bands topic.
 *
 * @param order rises with every band that is sent, also across restarts: the solver's wall clock in microseconds
 * @param ts the event time as of which the band was chosen
 * @param run the run that chose it, as in results. A run's number is a time, so a record without one counts as of the time at which it was sent.
 */
public record BandRecord(String item, Band band, long order, long ts, long run) {
    private static final int VERSION = 1;

    public byte[] toJson() {
        return Json.object(json -> {
            json.writeNumberField("version", VERSION);
            json.writeStringField("item", item);
            json.writeNumberField("order", order);
            json.writeNumberField("ts", ts);
            json.writeNumberField("run", run);
            json.writeNumberField("band", band.width());
            json.writeNumberField("share", band.share());
            Json.numberOrNull(json, "low", band.low());
            Json.numberOrNull(json, "high", band.high());
            json.writeNumberField("shrink", band.shrink());
            if (band.least() > 0) {
                json.writeNumberField("least", band.least());
            }
        });
    }

    /** The band in a record; empty if it holds none that this version can read. */
    public static Optional<BandRecord> read(byte @Nullable [] record) {
        JsonNode json = Json.tree(record);
        if (json.path("version").asInt() != VERSION
                || !json.path("item").isTextual()
                || !json.path("band").isNumber()) {
            return Optional.empty();
        }
        try {
            Band band = new Band(
                    json.path("band").asDouble(),
                    json.path("share").asDouble(0),
                    json.path("low").asDouble(Double.NEGATIVE_INFINITY),
                    json.path("high").asDouble(Double.POSITIVE_INFINITY),
                    json.path("shrink").asDouble(0),
                    json.path("least").asDouble(0));
            return Optional.of(new BandRecord(
                    json.path("item").asText(),
                    band,
                    json.path("order").asLong(),
                    json.path("ts").asLong(),
                    json.path("run").asLong(json.path("order").asLong() / 1000)));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** When the solver sent this, in epoch milliseconds. */
    public long sentAt() {
        return order / 1000;
    }
}
