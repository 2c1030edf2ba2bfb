package io.polyband.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.NameTemplate;
import io.polyband.config.SourceSettings;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.input.OutageWords;
import io.polyband.query.Query;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One element of {@code ticks.sources}, with its pointers compiled. */
final class MessageKind {
    private static final int POINTERS_IN_A_REASON = 5;

    private record Channel(Function<ParsedRecord, String> name, Place value) {}

    private final Selector selector;
    private final List<Channel> channels;
    private final boolean requireAll;
    private final MessageTime time;
    private final OutageWords outages;

    MessageKind(SourceSettings source) {
        outages = new OutageWords(source.outageWords());
        selector = new Selector(source.rules(), outages);
        channels = source.items().stream()
                .map(item -> new Channel(compile(item.name()), Place.of(item.value())))
                .toList();
        requireAll = source.rules().requireAll();
        time = new MessageTime(
                Place.ofNullable(source.ts()), source.tsUnit(), source.rules().zone());
    }

    private static Function<ParsedRecord, String> compile(NameTemplate name) {
        return name.parts().stream()
                .map(MessageKind::compile)
                .reduce((first, next) -> message -> first.apply(message) + next.apply(message))
                .orElseThrow();
    }

    private static Function<ParsedRecord, String> compile(NameTemplate.Part part) {
        if (part instanceof NameTemplate.Literal literal) {
            return message -> literal.text();
        }
        if (part instanceof NameTemplate.Field field) {
            Place place = Place.of(field.path());
            return message -> message.name(place);
        }
        return ParsedRecord::key;
    }

    /** Returns whether the record is of this kind, and so should have had ticks. */
    boolean addTicks(ParsedRecord record, long latestAllowed, List<Tick> ticks) {
        boolean covered = false;
        for (ParsedRecord part : selector.select(record)) {
            if (!requireAll
                    || channels.stream()
                            .noneMatch(channel -> part.at(channel.value()).isMissingNode())) {
                covered = true;
                addValues(part, latestAllowed, ticks);
            }
        }
        return covered;
    }

    /** A device need not report every channel each time, so a value that is absent gives no tick. */
    private void addValues(ParsedRecord part, long latestAllowed, List<Tick> ticks) {
        int before = ticks.size();
        for (Channel channel : channels) {
            JsonNode field = part.at(channel.value());
            if (!field.isMissingNode()) {
                long ts = ticks.size() > before ? ticks.get(before).ts() : time.of(part, latestAllowed);
                String item = channel.name().apply(part);
                if (item.length() > Query.MAX_ITEM_LENGTH) {
                    throw new BadInputException(
                            "the item's name is longer than " + Query.MAX_ITEM_LENGTH + " characters");
                }
                ticks.add(new Tick(item, ts, ParsedRecord.value(field, channel.value(), outages)));
            }
        }
    }

    /** Adds the names of the values that a record has; or if it has none, of those that it should have. */
    void addItems(ParsedRecord record, Set<String> items) {
        for (ParsedRecord part : selector.select(record)) {
            List<Channel> present = channels.stream()
                    .filter(channel -> !part.at(channel.value()).isMissingNode())
                    .toList();
            (present.isEmpty() ? channels : present)
                    .stream()
                            .map(channel -> channel.name().apply(part))
                            .filter(item -> item.length() <= Query.MAX_ITEM_LENGTH)
                            .forEach(items::add);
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
