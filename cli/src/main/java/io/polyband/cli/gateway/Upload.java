package io.polyband.cli.gateway;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.polyband.device.DeviceNames;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.input.Decimal;
import io.polyband.input.Excerpt;
import io.polyband.time.EpochUnit;
import io.polyband.time.IsoTime;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Reads one message of a device: frames of statements or of plain readings, or its last will. */
final class Upload {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** A time this near to the wall clock's seconds is in seconds. Any other small one may be a recording's. */
    private static final long NEAR_SECONDS = Duration.ofDays(1).toSeconds();

    /** A tick, and the revision of the formulas under which the device made it, if it has any. */
    record Entry(Tick tick, String revision) {}

    private final String device;
    private final long now;
    private final long maxAhead;
    private final List<Entry> entries = new ArrayList<>();
    private boolean gone;

    private Upload(String device, long now, long maxAhead) {
        this.device = device;
        this.now = now;
        this.maxAhead = maxAhead;
    }

    /** Throws a {@link BadInputException} if any part of it cannot be used. */
    static Upload read(String device, byte[] message, long now, long maxAhead) {
        Upload upload = new Upload(device, now, maxAhead);
        try (JsonParser parser = JSON.createParser(message)) {
            while (parser.nextToken() != null) {
                JsonNode part = JSON.readTree(parser);
                (part.isArray() ? part : List.of(part)).forEach(upload::add);
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "the message is not valid JSON"
                            + (e instanceof JsonProcessingException json ? ": " + json.getOriginalMessage() : ""),
                    e);
        }
        if (upload.entries.isEmpty() && !upload.gone) {
            throw new BadInputException("the message has no channel; write one as in {\"volts\":229.8}");
        }
        return upload;
    }

    List<Entry> entries() {
        return entries;
    }

    /** Whether the device says that it has gone. */
    boolean isGone() {
        return gone;
    }

    private void add(JsonNode frame) {
        if (!frame.isObject()) {
            throw new BadInputException("expected a JSON object of channels, such as {\"volts\":229.8}");
        }
        gone |= frame.path("gone").booleanValue();
        long ts = frame.hasNonNull("ts") ? time(frame.path("ts")) : now;
        frame.forEachEntry((name, value) -> {
            if (!DeviceNames.RESERVED.contains(name)) {
                add(frame, ts, name, value);
            }
        });
    }

    private void add(JsonNode frame, long ts, String channel, JsonNode value) {
        String item = DeviceNames.item(device, DeviceNames.requireChannel(channel));
        if (value.isObject()) {
            value.forEachEntry((name, part) -> add(frame, ts, channel + "." + name, part));
        } else if (!value.isArray()) {
            entries.add(new Entry(new Tick(item, ts, number(value)), ""));
        } else if (frame.has("for")) {
            entries.add(new Entry(
                    statement(item, ts, value, frame.path("for")),
                    Excerpt.of(frame.path("rev").asText())));
        } else {
            throw new BadInputException(
                    "'" + Excerpt.of(channel) + "' is a list, which is read as [value, band] and needs 'for'");
        }
    }

    private static Tick statement(String item, long ts, JsonNode pair, JsonNode validFor) {
        double band = pair.path(1).isNumber() ? pair.path(1).asDouble() : Double.NaN;
        if (pair.size() != 2 || !(band >= 0 && Double.isFinite(band))) {
            throw new BadInputException("a statement is [value, band], and its band is finite and not negative");
        }
        if (!validFor.isNumber()
                || !(validFor.asDouble() >= 1 && validFor.asDouble() <= (double) EpochUnit.MAX_MILLIS)) {
            throw new BadInputException("'for' is a number of milliseconds, from 1 on");
        }
        return new Tick(item, ts, number(pair.path(0)), band, validFor.asLong());
    }

    /** A channel that says "error" has no value, and must not keep its last one. */
    private static double number(JsonNode value) {
        return value.isNumber() || value.isBoolean() ? value.asDouble() : Decimal.parse(value.asText());
    }

    private long time(JsonNode ts) {
        double number = ts.isNumber() ? ts.asDouble() : Decimal.parse(ts.asText());
        if (Math.abs(number - now / 1000.0) <= NEAR_SECONDS) {
            throw new BadInputException(
                    "ts must be in milliseconds, and " + Excerpt.of(ts.asText()) + " looks like seconds");
        }
        long millis;
        try {
            millis = Double.isNaN(number)
                    ? IsoTime.toMillis(ts.asText())
                    : (long) Math.floor(Math.max(number, (double) -EpochUnit.MAX_MILLIS));
        } catch (BadInputException e) {
            throw e.at("ts");
        }
        if (millis > now + maxAhead) {
            throw new BadInputException("ts " + Excerpt.of(ts.asText())
                    + " is further ahead of the wall clock than ticks.max-ahead allows, or is not in milliseconds");
        }
        return millis;
    }
}
