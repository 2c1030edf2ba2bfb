package io.polyband.source;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.input.BadInputException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One parsed record, and how its fields are read as names and numbers. */
final class ParsedRecord {
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?(\\d{1,400}(\\.\\d{0,400})?|\\.\\d{1,400})([eE][-+]?\\d{1,4})?");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(nan|inf|infinity)|null");
    private static final int LONGEST_QUOTE = 60;

    private final byte @Nullable [] key;
    private final JsonNode json;
    private final long timestamp;

    ParsedRecord(byte @Nullable [] key, JsonNode json, long timestamp) {
        this.key = key;
        this.json = json;
        this.timestamp = timestamp;
    }

    /** The number in a text, or null if it holds none. */
    static @Nullable BigDecimal numberIn(String text) {
        String number = text.strip();
        return NUMBER.matcher(number).matches() ? new BigDecimal(number) : null;
    }

    /** A field as JSON, shortened for a reason. */
    static String quote(JsonNode field) {
        String text = field.toString();
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    long kafkaTimestamp() {
        return timestamp;
    }

    /** The field, or a missing node. */
    JsonNode at(JsonPointer pointer) {
        return json.at(pointer);
    }

    String key() {
        if (key == null || key.length == 0) {
            throw new BadInputException("the record has no key to name its item");
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(key))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException("the record's key is not text in UTF-8", e);
        }
    }

    String name(JsonPointer pointer) {
        JsonNode field = at(pointer);
        if (field.isMissingNode()) {
            throw new BadInputException("the record has no " + pointer + " to name its item");
        }
        if (!field.isValueNode() || field.isNull() || field.asText().isBlank()) {
            throw new BadInputException(pointer + " is " + quote(field) + ", which cannot name an item");
        }
        return field.asText();
    }

    /** The value of a field that is there; not finite if it says NaN, infinity or null. */
    double value(JsonPointer pointer) {
        JsonNode field = at(pointer);
        if (field.isNumber()) {
            return field.doubleValue();
        }
        String text = field.asText().strip();
        if (NUMBER.matcher(text).matches()) {
            return Double.parseDouble(text);
        }
        if (NOT_FINITE.matcher(text).matches()) {
            return Double.NaN;
        }
        throw new BadInputException(pointer + " is " + quote(field) + ", which is not a number");
    }
}
