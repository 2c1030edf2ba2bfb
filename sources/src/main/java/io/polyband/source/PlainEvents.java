package io.polyband.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.config.topic.RecordFormat;
import io.polyband.config.topic.TopicRules;
import io.polyband.config.view.EventSettings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks an event's key and time out of plain JSON without building its tree, so that its bytes can be passed on as they are.
 * It takes only a valid object on one line of ASCII without escapes, and leaves all else, errors too, to the full reader.
 * That reader takes about as long as all the rest of joining an event. Not thread-safe.
 */
final class PlainEvents {
    /** Too few to break any limit of the full reader. */
    private static final int MAX_BYTES = 32 << 10;

    private static final int MAX_DEPTH = 32;
    private static final int MAX_DIGITS = 18;
    private static final List<byte[]> LITERALS =
            Stream.of("true", "false", "null").map(word -> word.getBytes(UTF_8)).toList();

    private final List<String> wanted;
    private final List<byte[]> spellings;
    private byte[] text = {};
    private int at;

    private PlainEvents(List<String> wanted) {
        this.wanted = wanted;
        spellings =
                wanted.stream().map(name -> ('"' + name + '"').getBytes(UTF_8)).toList();
    }

    /** Null unless the settings need no more than members at the top of a record. */
    static @Nullable PlainEvents of(EventSettings settings) {
        TopicRules rules = settings.rules();
        List<JsonPointer> places = Stream.concat(Stream.ofNullable(settings.key()), Stream.ofNullable(settings.ts()))
                .map(path -> JsonPointer.compile(path.pointer()))
                .toList();
        boolean plain = rules.format() instanceof RecordFormat.PlainJson
                && rules.each().isEmpty()
                && rules.only().isEmpty()
                && rules.decimals().isEmpty();
        return plain
                        && places.stream()
                                .allMatch(place ->
                                        !place.matches() && place.tail().matches())
                ? new PlainEvents(
                        places.stream().map(JsonPointer::getMatchingProperty).toList())
                : null;
    }

    /** An object with only the wanted members, or null if the record is not that plain. */
    @Nullable
    JsonNode read(byte[] record) {
        text = record;
        at = 0;
        ObjectNode members = JsonNodeFactory.instance.objectNode();
        return record.length <= MAX_BYTES && take('{') && members(0, members) && at == record.length ? members : null;
    }

    /** Reads the rest of an object, and keeps what is wanted of the top one. */
    private boolean members(int depth, ObjectNode kept) {
        if (takeMark('}')) {
            return true;
        }
        do {
            int name = skipSpaces();
            if (!string()) {
                return false;
            }
            int nameEnd = at;
            if (!takeMark(':')) {
                return false;
            }
            int value = skipSpaces();
            if (!value(depth + 1, kept) || (depth == 0 && !keep(name, nameEnd, value, kept))) {
                return false;
            }
        } while (takeMark(','));
        return takeMark('}');
    }

    /** A wanted member must be text or a whole number. */
    private boolean keep(int name, int nameEnd, int value, ObjectNode kept) {
        for (int index = 0; index < wanted.size(); index++) {
            if (!Arrays.equals(text, name, nameEnd, spellings.get(index), 0, spellings.get(index).length)) {
                continue;
            }
            if (text[value] == '"') {
                kept.put(wanted.get(index), new String(text, value + 1, at - value - 2, UTF_8));
                continue;
            }
            long number = 0;
            for (int digit = value; digit < at; digit++) {
                if (!isDigit(digit)) {
                    return false;
                }
                number = 10 * number + (text[digit] - '0');
            }
            kept.put(wanted.get(index), number);
        }
        return true;
    }

    private boolean value(int depth, ObjectNode kept) {
        if (take('{')) {
            return depth < MAX_DEPTH && members(depth, kept);
        }
        if (take('[')) {
            return depth < MAX_DEPTH && elements(depth, kept);
        }
        if (at < text.length && text[at] == '"') {
            return string();
        }
        return (at < text.length && text[at] > '9') ? literal() : number();
    }

    private boolean elements(int depth, ObjectNode kept) {
        if (takeMark(']')) {
            return true;
        }
        do {
            skipSpaces();
            if (!value(depth + 1, kept)) {
                return false;
            }
        } while (takeMark(','));
        return takeMark(']');
    }

    private boolean string() {
        if (!take('"')) {
            return false;
        }
        while (at < text.length && text[at] >= ' ' && text[at] != '"' && text[at] != '\\') {
            at++;
        }
        return take('"');
    }

    private boolean literal() {
        for (byte[] word : LITERALS) {
            if (Arrays.equals(text, at, Math.min(text.length, at + word.length), word, 0, word.length)) {
                at += word.length;
                return true;
            }
        }
        return false;
    }

    /** One without an exponent. */
    private boolean number() {
        take('-');
        return (take('0') || digits()) && (!take('.') || digits());
    }

    private boolean digits() {
        int start = at;
        while (isDigit(at)) {
            at++;
        }
        return at > start && at - start <= MAX_DIGITS;
    }

    private boolean isDigit(int index) {
        return index < text.length && text[index] >= '0' && text[index] <= '9';
    }

    private boolean takeMark(char mark) {
        skipSpaces();
        return take(mark);
    }

    private boolean take(char next) {
        boolean found = at < text.length && text[at] == next;
        at += found ? 1 : 0;
        return found;
    }

    private int skipSpaces() {
        while (at < text.length && text[at] == ' ') {
            at++;
        }
        return at;
    }
}
