package io.polyband.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.view.EventSettings;
import io.polyband.input.BadInputException;
import io.polyband.input.OutageWords;
import io.polyband.schema.RecordTrees;
import io.polyband.time.EpochUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the records of a view's topic as events, with the same rules for times and {@code only} as ticks have. */
public final class EventDecoder {
    public static final int MAX_KEY_LENGTH = 1_000;
    private final RecordTrees trees;
    private final @Nullable PlainEvents plain;
    private final Selector selector;
    private final boolean requireAll;
    private final @Nullable Place keyPlace;
    private final MessageTime time;

    /** A record or one of its elements, with its time and its distinct keys. {@code json} gives it as one line of UTF-8. */
    public record Event(long ts, List<String> keys, Supplier<byte[]> json) {}

    public EventDecoder(EventSettings settings) {
        trees = new RecordTrees(settings.rules().format());
        selector = new Selector(settings.rules(), OutageWords.COMMON);
        plain = PlainEvents.of(settings);
        requireAll = settings.rules().requireAll();
        keyPlace = Place.ofNullable(settings.key());
        time = new MessageTime(
                Place.ofNullable(settings.ts()),
                settings.tsUnit(),
                settings.rules().zone());
    }

    /**
     * Reads one record.
     *
     * @param timestamp the record's Kafka timestamp
     * @param latestAllowed the wall clock plus {@code max-ahead}
     * @throws BadInputException if the record cannot be read, with the reason for its dead letter
     * @throws SchemaPending if it cannot be read yet
     */
    public List<Event> decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed) {
        if (value == null) {
            return List.of();
        }
        List<Event> events = new ArrayList<>(1);
        JsonNode members = plain == null ? null : plain.read(value);
        for (ParsedRecord part : selector.select(
                new ParsedRecord(trees, key, members == null ? trees.value(value) : members, timestamp))) {
            List<String> keys =
                    requireAll && (lacks(part, keyPlace) || lacks(part, time.place())) ? List.of() : keysOf(part);
            for (String name : keys) {
                if (name.length() > MAX_KEY_LENGTH) {
                    throw new BadInputException("the event's key is longer than " + MAX_KEY_LENGTH + " characters");
                }
            }
            if (!keys.isEmpty()) {
                events.add(new Event(
                        timeOf(part).of(part, latestAllowed),
                        keys,
                        () -> members == null ? part.json().toString().getBytes(UTF_8) : value));
            }
        }
        return events;
    }

    private static boolean lacks(ParsedRecord part, @Nullable Place place) {
        return place != null
                && (part.inElements(place).isMissingNode()
                        || part.inElements(place).isNull());
    }

    private List<String> keysOf(ParsedRecord part) {
        return keyPlace == null ? List.of(part.key()) : keysAt(keyPlace, part);
    }

    /** A number too small to show its unit is milliseconds, as in the files that a view is replayed on. */
    private MessageTime timeOf(ParsedRecord message) {
        if (time.unit() != null || time.place() == null) {
            return time;
        }
        JsonNode field = message.inElements(time.place());
        Number number = field.isIntegralNumber() ? field.numberValue() : ParsedRecord.numberIn(field.asText());
        return number == null || EpochUnit.showsUnit(number.doubleValue())
                ? time
                : new MessageTime(time.place(), EpochUnit.MILLISECONDS, time.zone());
    }

    private static List<String> keysAt(Place place, ParsedRecord message) {
        JsonNode field = message.inElements(place);
        if (field.isMissingNode()) {
            throw new BadInputException("the event has no key at " + place + message.adviceOn(place)
                    + "; if it is another kind of message, skip it with 'only'");
        }
        if (field.isTextual() && !field.asText().isEmpty()) {
            return List.of(field.asText());
        }
        Set<String> keys = new LinkedHashSet<>();
        for (JsonNode key : field.isArray() ? field : List.of(field)) {
            if (!key.isValueNode() || key.isNull() || key.asText().isEmpty()) {
                throw new BadInputException(place + " has " + ParsedRecord.quote(key) + ", which cannot be a key");
            }
            keys.add(key.asText());
        }
        return List.copyOf(keys);
    }
}
