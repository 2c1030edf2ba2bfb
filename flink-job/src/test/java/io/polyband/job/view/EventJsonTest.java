package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.config.ConfigFile;
import io.polyband.view.field.Value;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.Cached;
import io.polyband.view.local.Replica;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventJsonTest {
    private static final String VIEW = "v";

    private final EnrichedJson records = new EnrichedJson(
            VIEW,
            ViewParts.spec(
                    ConfigFile.parse("views: [{id: v, window: {size: 1m}, where: n > 1}]", List.of())
                            .views()
                            .get(0),
                    List.of()));

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aSplicedRecordIsTheOneThatWouldHaveBeenWritten(int texts) {
        Map<String, Value> fields = new LinkedHashMap<>(Map.of("n", Value.of(7), "tags", new Value.Json("[1]")));
        IntStream.range(0, texts)
                .forEach(field -> fields.put("å\"" + field, new Value.Text("x".repeat(Value.MAX_TEXT))));
        KeyedEvent event = new KeyedEvent("k\"å", -5, "{\"a\":\"å\"}".getBytes(UTF_8), false);
        EventJson json = new EventJson(VIEW, records, false);

        assertThat(json.write(event, json.prepare(event.key(), new Replica(fields, 9, null)), 0.98765))
                .isEqualTo(records.event(event, new Cached(fields, 9, 0.98765)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                   | {"å":7}
            { }                  | { "å":7}
            {"å" : 0}            | {"å":7}
            {"a":1.10}           | {"a":1.10,"å":7}
            {"å":0}              | {"å":7}
            {"å":0,"a":1.10}     | {"a":1.10,"å":7}
            {"a":{"å":0}}        | {"a":{"å":0},"å":7}
            """)
    void aMergedEventHasEachMemberOnce(String event, String merged) {
        EventJson json = new EventJson(VIEW, records, true);
        EventJson.Prepared fields = json.prepare("k", new Replica(Map.of("å", Value.of(7)), 0, null));

        assertThat(json.write(new KeyedEvent("k", 0, event.getBytes(UTF_8), false), fields, 1))
                .asString(UTF_8)
                .isEqualTo(merged);
    }
}
