package io.polyband.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.time.EpochUnit;
import io.polyband.time.IsoTime;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of Polyband's own ticks topic. */
public final class TickJson implements TickDecoder {
    /** The most bytes in a record. */
    public static final int MAX_BYTES = 64 * 1024;

    /** The most characters in an item's name. */
    public static final int MAX_ITEM_LENGTH = Query.MAX_ITEM_LENGTH;

    /** A ts this near to the Kafka timestamp's seconds is in seconds. Any other small one may be a trace's own time. */
    private static final long NEAR_SECONDS = 60;

    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][+-]?\\d{1,4})?");
    private static final Pattern NO_NUMBER = Pattern.compile("(?i)[+-]?(nan|inf|infinity)|null");

    public static byte[] write(Tick tick) {
        return Json.object(json -> writeFields(json, tick));
    }

    public static void writeFields(JsonGenerator json, Tick tick) throws IOException {
        json.writeStringField("item", tick.item());
        json.writeNumberField("ts", tick.ts());
        if (tick.isGone()) {
            json.writeBooleanField("gone", true);
            return;
        }
        Json.numberOrNull(json, "value", tick.value());
        if (tick.filteredAtSource()) {
            json.writeNumberField("band", tick.band());
            json.writeNumberField("validForMs", tick.validForMs());
        }
    }

    @Override
    public List<Tick> decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed) {
        if (value == null || value.length == 0) {
            throw new BadInputException("the record is empty");
        }
        if (value.length > MAX_BYTES) {
            throw new BadInputException("the record has " + value.length + " bytes, and the limit is " + MAX_BYTES);
        }
        Tick plain = PlainTick.read(value);
        Tick tick = plain != null ? plain : parse(value, timestamp);
        if (tick.ts() > latestAllowed) {
            throw new BadInputException("ts " + Instant.ofEpochMilli(tick.ts())
                    + " is further ahead of the wall clock than ticks.max-ahead allows");
        }
        if (timestamp > 0 && Math.abs(tick.ts() - timestamp / 1000) <= NEAR_SECONDS) {
            throw new BadInputException("ts must be in milliseconds, and " + tick.ts() + " looks like seconds");
        }
        return List.of(tick);
    }

    /** Of a record that is no JSON, the key stands for the item, as it should be one. */
    @Override
    public List<String> itemsOf(byte @Nullable [] key, byte @Nullable [] value) {
        JsonNode json = value == null || value.length > MAX_BYTES ? MissingNode.getInstance() : Json.tree(value);
        String item = json.isObject() || key == null ? json.path("item").asText("") : new String(key, UTF_8);
        return item.isEmpty() || item.length() > MAX_ITEM_LENGTH ? List.of() : List.of(item);
    }

    static Tick parse(byte[] record, long timestamp) {
        try (JsonParser json = Json.FACTORY.createParser(record)) {
            return read(json, timestamp);
        } catch (JsonProcessingException e) {
            throw new BadInputException("the record is not valid JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new BadInputException("the record is not valid JSON", e);
        }
    }

    private static Tick read(JsonParser json, long timestamp) throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            throw new BadInputException("the record is not a JSON object");
        }
        String item = null;
        long ts = timestamp;
        boolean hasTs = timestamp >= 0;
        double value = Double.NaN;
        boolean hasValue = false;
        boolean gone = false;
        double band = 0;
        double validFor = 0;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            boolean isNull = json.nextToken() == JsonToken.VALUE_NULL;
            switch (field) {
                case "item" -> item = isNull ? null : item(json);
                case "ts" -> {
                    ts = isNull ? ts : time(json);
                    hasTs |= !isNull;
                }
                case "value" -> {
                    value = number(json, field);
                    hasValue = true;
                }
                case "band" -> band = isNull ? 0 : number(json, field);
                case "validForMs" -> validFor = isNull ? 0 : number(json, field);
                default -> {
                    gone |= field.equals("gone") && json.hasToken(JsonToken.VALUE_TRUE);
                    json.skipChildren();
                }
            }
        }
        if (json.nextToken() != null) {
            throw new BadInputException("the record holds more than one JSON value");
        }
        if (gone && item != null && hasTs && !hasValue) {
            return Tick.gone(item, ts);
        }
        if (item == null || !hasValue || !hasTs) {
            throw new BadInputException("the record has no " + (item == null ? "item" : hasValue ? "ts" : "value"));
        }
        if (!(band >= 0 && validFor >= 0 && Double.isFinite(band + validFor)) || (band > 0 && validFor == 0)) {
            throw new BadInputException("a band must be finite, not negative, and come with a positive validForMs");
        }
        return new Tick(item, ts, value, band, (long) Math.min(Math.ceil(validFor), (double) EpochUnit.MAX_MILLIS));
    }

    private static String item(JsonParser json) throws IOException {
        boolean isName = json.hasToken(JsonToken.VALUE_STRING) || json.hasToken(JsonToken.VALUE_NUMBER_INT);
        String item = isName ? json.getText() : "";
        if (item.isEmpty() || item.length() > MAX_ITEM_LENGTH) {
            throw new BadInputException("item must be text of 1 to " + MAX_ITEM_LENGTH + " characters");
        }
        return item;
    }

    private static double number(JsonParser json, String field) throws IOException {
        if (json.currentToken().isNumeric()) {
            return json.getDoubleValue();
        }
        String text = json.currentToken().isScalarValue() ? json.getText().strip() : "";
        if (NUMBER.matcher(text).matches()) {
            return Double.parseDouble(text);
        }
        if (NO_NUMBER.matcher(text).matches()) {
            return Double.NaN;
        }
        throw new BadInputException(field + " is not a number");
    }

    private static long time(JsonParser json) throws IOException {
        if (json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            long number = json.getLongValue();
            if (number >= -EpochUnit.MAX_MILLIS && number <= EpochUnit.MAX_MILLIS) {
                return number;
            }
        }
        String text = json.currentToken().isScalarValue() ? json.getText().strip() : "";
        boolean isNumber = NUMBER.matcher(text).matches();
        try {
            return isNumber ? EpochUnit.MILLISECONDS.toMillis(new BigDecimal(text)) : IsoTime.toMillis(text);
        } catch (BadInputException e) {
            throw isNumber
                    ? new BadInputException(
                            "ts must be in milliseconds, and " + text + " looks like "
                                    + EpochUnit.likelyFor(Double.parseDouble(text))
                                            .word(),
                            e)
                    : e.at("ts");
        }
    }
}
