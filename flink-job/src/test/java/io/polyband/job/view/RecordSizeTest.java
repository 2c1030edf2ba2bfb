package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.ConfigFile;
import io.polyband.view.field.Value;
import io.polyband.view.join.KeyedEvent;
import io.polyband.view.local.Answer;
import io.polyband.view.local.Cached;
import io.polyband.view.lookup.Requester;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** No record of the enriched topic is too large for a broker, not even of text that JSON spells in six bytes. */
class RecordSizeTest {
    private static final String KEY = "\1".repeat(1_000);

    private final EnrichedJson json = new EnrichedJson(
            "v",
            ViewParts.spec(
                    ConfigFile.parse("views: [{id: v, window: {size: 1m}, where: last > 1}]", List.of())
                            .views()
                            .get(0),
                    List.of()));

    @Test
    void aRowKeepsTheFieldsThatFitAndNamesTheOthers() throws IOException {
        JsonNode row = fitting(json.row(0, new Answer.Row(KEY, 1, wide(12))));

        assertThat(row.get("fields").size()).isEqualTo(10);
        assertThat(row.at("/fields/last").asInt()).isEqualTo(7);
        assertThat(row.get("reason").asText()).endsWith("3 of its fields are left out: f9, f10, f11");
    }

    @Test
    void aRowThatFitsIsWhole() throws IOException {
        JsonNode row = fitting(json.row(0, new Answer.Row(KEY, 1, wide(10))));

        assertThat(row.get("fields").size()).isEqualTo(11);
        assertThat(row.has("reason")).isFalse();
    }

    @Test
    void theLargestEventKeepsItsRecordAndItsVerdict() throws IOException {
        String record = "\"" + "x".repeat((512 << 10) - 2) + "\"";

        JsonNode event = fitting(json.event(new KeyedEvent(KEY, 0, record.getBytes(UTF_8), false), wide(500)));

        assertThat(event.get("event")).hasToString(record);
        assertThat(event.get("passes").asBoolean()).isTrue();
        assertThat(event.get("reason").asText()).contains("left out");
    }

    @Test
    void aClosingRecordCutsItsReason() throws IOException {
        String reason = "the database refused the query: " + "x".repeat(2_000_000);
        Answer answer = new Answer(0, List.of(), 0, 0, 0, 1, reason);

        for (Requester.Report report : List.of(new Requester.Report(1, 1, reason), new Requester.Report(0, 0, null))) {
            assertThat(fitting(json.end(Closing.of(answer, 0, report, 0, List.of())))
                            .get("reason")
                            .asText())
                    .startsWith("the database refused")
                    .endsWith("...");
        }
    }

    private static Cached wide(int texts) {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (int field = 0; field < texts; field++) {
            fields.put("f" + field, new Value.Text("\1".repeat(Value.MAX_TEXT)));
        }
        fields.put("last", Value.of(7));
        return new Cached(fields, 0, 1);
    }

    private static JsonNode fitting(byte[] record) throws IOException {
        assertThat(record.length + 3 * KEY.length()).isLessThan(1_000_000);
        return new ObjectMapper().readTree(record);
    }
}
