package io.polyband.source;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.polyband.config.SourceSettings;
import io.polyband.config.view.EventSettings;
import io.polyband.input.BadInputException;
import io.polyband.time.EpochUnit;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the records of a view's topic as events, with the same rules for times and {@code only} as ticks have. */
public final class EventDecoder {
    private static final int MAX_KEY_LENGTH = 1_000;
    private static final Event SKIPPED = new Event(0, List.of(), NullNode.getInstance());

    private final MessageKind kind;
    private final @Nullable JsonPointer keyPointer;
    private final MessageTime time;

    /** A record, with its time and its distinct keys. One that is skipped has no keys. */
    public record Event(long ts, List<String> keys, JsonNode record) {}

    public EventDecoder(EventSettings settings) {
        List<SourceSettings.Condition> only = settings.only().entrySet().stream()
                .map(condition -> new SourceSettings.Condition(condition.getKey(), condition.getValue()))
                .toList();
        kind = new MessageKind(new SourceSettings(settings.topic(), only, List.of(), null, null, Duration.ZERO));
        keyPointer = settings.key() == null ? null : JsonPointer.compile(settings.key());
        time = new MessageTime(settings.ts() == null ? null : JsonPointer.compile(settings.ts()), settings.tsUnit());
    }

    /**
     * Reads one record.
     *
     * @param timestamp the record's Kafka timestamp
     * @param latestAllowed the wall clock plus {@code max-ahead}
     * @throws BadInputException if the record cannot be read, with the reason for its dead letter
     */
    public Event decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed) {
        if (value == null) {
            return SKIPPED;
        }
        JsonNode record = SourceDecoder.parse(value);
        ParsedRecord message = new ParsedRecord(key, record, timestamp);
        if (!kind.covers(message)) {
            return SKIPPED;
        }
        List<String> keys = keyPointer == null ? List.of(message.key()) : keysAt(keyPointer, message);
        if (keys.stream().anyMatch(name -> name.length() > MAX_KEY_LENGTH)) {
            throw new BadInputException("the event's key is longer than " + MAX_KEY_LENGTH + " characters");
        }
        return keys.isEmpty() ? SKIPPED : new Event(timeOf(message).of(message, latestAllowed), keys, record);
    }

    /** A number too small to show its unit is milliseconds, as in the files that a view is replayed on. */
    private MessageTime timeOf(ParsedRecord message) {
        if (time.unit() != null || time.pointer() == null) {
            return time;
        }
        BigDecimal number = ParsedRecord.numberIn(message.at(time.pointer()).asText());
        return number == null || EpochUnit.showsUnit(number.doubleValue())
                ? time
                : new MessageTime(time.pointer(), EpochUnit.MILLISECONDS);
    }

    private static List<String> keysAt(JsonPointer pointer, ParsedRecord message) {
        JsonNode field = message.at(pointer);
        if (field.isMissingNode()) {
            throw new BadInputException(
                    "the event has no key at " + pointer + "; if it is another kind of message, skip it with 'only'");
        }
        Set<String> keys = new LinkedHashSet<>();
        for (JsonNode key : field.isArray() ? field : List.of(field)) {
            if (!key.isValueNode() || key.isNull() || key.asText().isEmpty()) {
                throw new BadInputException(pointer + " has " + ParsedRecord.quote(key) + ", which cannot be a key");
            }
            keys.add(key.asText());
        }
        return List.copyOf(keys);
    }
}
