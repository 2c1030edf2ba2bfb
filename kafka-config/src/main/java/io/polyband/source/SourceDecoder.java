package io.polyband.source;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.polyband.config.SourceSettings;
import io.polyband.config.TickSettings;
import io.polyband.feed.TickDecoder;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one topic of {@code ticks.sources}. The topic may be listed several times, once for each kind of
 * message on it. A record gives all of its ticks or, as a dead letter, none.
 */
public final class SourceDecoder implements TickDecoder {
    private static final int MAX_RECORD_BYTES = 1 << 20;

    /** Fractions stay decimal, because seconds such as 1739457060.001 are not exact in binary. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final List<MessageKind> kinds;

    /** A decoder by those of the sources that name this topic. */
    public SourceDecoder(String topic, List<SourceSettings> sources) {
        this.kinds = sources.stream()
                .filter(source -> source.topic().equals(topic))
                .map(MessageKind::new)
                .toList();
        if (kinds.isEmpty()) {
            throw new IllegalArgumentException("No source reads the topic " + topic);
        }
    }

    /** The decoder of any topic that a job's ticks come from, its own included. */
    public static TickDecoder ofTopic(String topic, String job, TickSettings ticks) {
        return topic.equals(Topic.TICKS.of(job)) ? new TickJson() : new SourceDecoder(topic, ticks.sources());
    }

    @Override
    public List<Tick> decode(byte @Nullable [] key, byte @Nullable [] value, long timestamp, long latestAllowed) {
        if (value == null) {
            return List.of(); // A tombstone is the topic's own housekeeping.
        }
        ParsedRecord message = new ParsedRecord(key, parse(value), timestamp);
        List<Tick> ticks = new ArrayList<>();
        MessageKind matched = null;
        for (MessageKind kind : kinds) {
            if (kind.covers(message)) {
                matched = kind;
                kind.addTicks(message, latestAllowed, ticks);
            }
        }
        // Skipping this too would hide a mistyped pointer.
        if (matched != null && ticks.isEmpty()) {
            throw new BadInputException("the record has no value at " + matched.describeValues()
                    + "; if it is another kind of message, skip it with 'only'");
        }
        return ticks;
    }

    static JsonNode parse(byte[] value) {
        if (value.length > MAX_RECORD_BYTES) {
            throw new BadInputException("the record is larger than " + MAX_RECORD_BYTES + " bytes");
        }
        try {
            JsonNode json = JSON.readTree(value);
            if (json.isMissingNode()) {
                throw new BadInputException("the record is empty");
            }
            return json;
        } catch (IOException | NumberFormatException e) {
            if (value.length > 0 && value[0] == 0) {
                throw new BadInputException("the record is not JSON; it starts like a schema registry's format", e);
            }
            String cause = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new BadInputException("the record is not valid JSON: " + cause, e);
        }
    }
}
