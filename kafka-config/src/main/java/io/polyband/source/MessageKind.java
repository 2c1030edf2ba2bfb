package io.polyband.source;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.NameTemplate;
import io.polyband.config.SourceSettings;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One element of {@code ticks.sources}, with its pointers compiled. */
final class MessageKind {

    private static final int POINTERS_IN_A_REASON = 5;

    private record Condition(JsonPointer pointer, List<String> texts, List<BigDecimal> numbers) {

        /** YAML does not say whether 1 is text or a number, so it matches "1", 1 and 1.0. */
        boolean holds(ParsedRecord message) {
            JsonNode field = message.at(pointer);
            if (field.isBigDecimal()) {
                return numbers.stream().anyMatch(number -> number.compareTo(field.decimalValue()) == 0);
            }
            return field.isValueNode() && texts.contains(field.asText());
        }
    }

    private record Channel(List<Function<ParsedRecord, String>> nameParts, JsonPointer value) {

        String item(ParsedRecord message) {
            StringBuilder name = new StringBuilder();
            nameParts.forEach(part -> name.append(part.apply(message)));
            if (name.length() > Query.MAX_ITEM_LENGTH) {
                throw new BadInputException("the item's name is longer than " + Query.MAX_ITEM_LENGTH + " characters");
            }
            return name.toString();
        }
    }

    private final List<Condition> conditions;
    private final List<Channel> channels;
    private final MessageTime time;

    MessageKind(SourceSettings source) {
        this.conditions = source.only().stream().map(MessageKind::compile).toList();
        this.channels = source.items().stream()
                .map(item -> new Channel(
                        item.name().parts().stream().map(MessageKind::compile).toList(),
                        JsonPointer.compile(item.pointer())))
                .toList();
        this.time = new MessageTime(source.ts() == null ? null : JsonPointer.compile(source.ts()), source.tsUnit());
    }

    private static Condition compile(SourceSettings.Condition condition) {
        List<BigDecimal> numbers = condition.values().stream()
                .flatMap(text -> Stream.ofNullable(ParsedRecord.numberIn(text)))
                .toList();
        return new Condition(JsonPointer.compile(condition.pointer()), condition.values(), numbers);
    }

    private static Function<ParsedRecord, String> compile(NameTemplate.Part part) {
        if (part instanceof NameTemplate.Literal literal) {
            return message -> literal.text();
        }
        if (part instanceof NameTemplate.Field field) {
            JsonPointer pointer = JsonPointer.compile(field.pointer());
            return message -> message.name(pointer);
        }
        return ParsedRecord::key;
    }

    boolean covers(ParsedRecord message) {
        return conditions.stream().allMatch(condition -> condition.holds(message));
    }

    /** A device need not report every channel each time, so a value that is absent gives no tick. */
    void addTicks(ParsedRecord message, long latestAllowed, List<Tick> ticks) {
        List<Channel> present = channels.stream()
                .filter(channel -> !message.at(channel.value()).isMissingNode())
                .toList();
        if (!present.isEmpty()) {
            long ts = time.of(message, latestAllowed);
            present.forEach(channel -> ticks.add(new Tick(channel.item(message), ts, message.value(channel.value()))));
        }
    }

    String describeValues() {
        return channels.stream()
                        .limit(POINTERS_IN_A_REASON)
                        .map(channel -> channel.value().toString())
                        .collect(Collectors.joining(" or "))
                + (channels.size() > POINTERS_IN_A_REASON ? " or the other pointers" : "");
    }
}
