package io.polyband.source;

import io.polyband.config.Config;
import io.polyband.config.SourceSettings;
import io.polyband.config.TickSettings;
import io.polyband.feed.TickDecoder;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.schema.RecordTrees;
import io.polyband.schema.SchemaPending;
import io.polyband.topic.Topic;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one topic of {@code ticks.sources}, for one thread. The topic may be listed several times, once
 * for each kind of message on it. A record gives all of its ticks or, as a dead letter, none.
 */
public final class SourceDecoder implements TickDecoder {
    private final RecordTrees trees;
    private final List<MessageKind> kinds;

    /** A decoder by those of the sources that name this topic. It throws {@link SchemaPending} rather than wait. */
    public SourceDecoder(String topic, List<SourceSettings> sources) {
        List<SourceSettings> own =
                sources.stream().filter(source -> source.topic().equals(topic)).toList();
        if (own.isEmpty()) {
            throw new IllegalArgumentException("No source reads the topic " + topic);
        }
        trees = new RecordTrees(own.get(0).rules().format());
        kinds = own.stream().map(MessageKind::new).toList();
    }

    /** The decoder of any topic that a job's ticks come from, its own included. */
    public static TickDecoder ofTopic(String topic, String job, TickSettings ticks) {
        return topic.equals(Topic.TICKS.of(job)) ? new TickJson() : new SourceDecoder(topic, ticks.sources());
    }

    /** The same for a command, which waits for schemas. */
    public static TickDecoder waiting(String topic, Config config) {
        TickDecoder decoder = ofTopic(topic, config.name(), config.ticks());
        return (key, value, timestamp, latest) ->
                SchemaPending.awaiting(() -> decoder.decode(key, value, timestamp, latest));
    }

    @Override
    public List<Tick> decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed) {
        if (value == null) {
            return List.of(); // A tombstone is the topic's own housekeeping.
        }
        ParsedRecord message = new ParsedRecord(trees, key, Decimals.resolve(trees.value(value)), timestamp);
        List<Tick> ticks = new ArrayList<>(2);
        MessageKind matched = null;
        for (MessageKind kind : kinds) {
            matched = kind.addTicks(message, latestAllowed, ticks) ? kind : matched;
        }
        // Skipping this too would hide a mistyped pointer.
        if (matched != null && ticks.isEmpty()) {
            throw new BadInputException("the record has no value at " + matched.describeValues()
                    + "; if it is another kind of message, skip it with 'only'");
        }
        return ticks;
    }

    @Override
    public List<String> itemsOf(byte @Nullable [] key, byte @Nullable [] value) {
        Set<String> items = new LinkedHashSet<>();
        try {
            if (value != null) {
                ParsedRecord message = new ParsedRecord(trees, key, trees.value(value), 0);
                kinds.forEach(kind -> kind.addItems(message, items));
            }
        } catch (BadInputException | SchemaPending unreadable) {
            // The names that were found up to here are all that can be told.
        }
        return List.copyOf(items);
    }
}
