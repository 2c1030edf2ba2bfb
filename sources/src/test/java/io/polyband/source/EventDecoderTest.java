package io.polyband.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.ConfigFile;
import io.polyband.input.BadInputException;
import io.polyband.source.EventDecoder.Event;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventDecoderTest {
    private static final long NOW = 1_739_457_060_000L;

    private String settings = "key: /user, ts: /ts";

    @Test
    void anArrayGivesEachOfItsKeysOnce() {
        assertThat(decode("{\"user\": [\"a\", 7, \"a\"], \"ts\": 1739457060}"))
                .extracting(Event::ts, Event::keys)
                .containsExactly(NOW, List.of("a", "7"));
        assertThat(events("{\"user\": []}")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"x\": {\"user\": \"inner\"}, \"user\": 7, \"ts\": 1500, \"y\": [1.10]}",
                "{\"user\": \"first\", \"user\": \"7\", \"ts\": \"1500\"}",
                "{\"user\": \"7\",\n \"ts\": 1500.5, \"x\": \"å\"}",
                "{\"user\": \"\\u0037\", \"ts\": 1500, \"x\": NaN}"
            })
    void anEventReadsAlikeHoweverPlainItIsAndGoesOnAsOneLineOfJson(String record) throws IOException {
        Event event = decode(record);

        assertThat(event).extracting(Event::ts, Event::keys).containsExactly(1500L, List.of("7"));
        assertThat(event.json().get()).doesNotContain('\n');
        assertThat(new ObjectMapper().readTree(event.json().get()).has("ts")).isTrue();
    }

    @Test
    void aSmallNumberIsMilliseconds() {
        assertThat(decode("{\"user\": \"a\", \"ts\": 1500}").ts()).isEqualTo(1500);
    }

    @Test
    void withoutPointersTheKafkaKeyAndTimestampCountAndOtherKindsAreSkipped() {
        settings = "only: {/type: tweet}";

        assertThat(decode("{\"type\": \"tweet\"}"))
                .extracting(Event::ts, Event::keys)
                .containsExactly(NOW, List.of("kafka-key"));
        assertThat(events("{\"type\": \"like\"}")).isEmpty();
    }

    @Test
    void eachElementIsAnEvent() {
        settings = "each: /lines, key: /sku, ts: $/at, zone: Europe/Paris, require: all";

        assertThat(
                        events(
                                "{\"at\": \"2025-02-13 15:31\", \"lines\": [{\"sku\": \"a\"}, {\"fee\": 1}, {\"sku\": \"b\"}]}"))
                .extracting(event -> event.ts() + " " + event.keys() + " "
                        + new String(event.json().get(), StandardCharsets.UTF_8))
                .containsExactly(NOW + " [a] {\"sku\":\"a\"}", NOW + " [b] {\"sku\":\"b\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{",
                "{\"ts\": 1}",
                "{\"user\": \"a\", \"ts\": 1}{}",
                "{\"user\": \"a\", \"ts\": 1, \"x\": [tru]}",
                "{\"user\": {}, \"ts\": 1}",
                "{\"user\": \"a\"}",
                "{\"user\": \"a\", \"ts\": 1839457060000}"
            })
    void anUnreadableRecordIsRefused(String record) {
        assertThatThrownBy(() -> decode(record)).isInstanceOf(BadInputException.class);
    }

    private Event decode(String record) {
        return events(record).get(0);
    }

    private List<Event> events(String record) {
        String view = "views: [{id: v, window: {size: 1s}, events: {topic: t, " + settings + "}}]";
        return new EventDecoder(ConfigFile.parse(view, List.of()).views().get(0).events())
                .decode(
                        "kafka-key".getBytes(StandardCharsets.UTF_8),
                        record.getBytes(StandardCharsets.UTF_8),
                        NOW,
                        NOW + 60_000);
    }
}
