package io.polyband.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.config.ConfigFile;
import io.polyband.schema.JsonTrees;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainEventsTest {
    private static final String RECORD =
            "{\"x\": {\"user\": [0, -1.50, true, null, {}, []]}, \"user\":\"a b\",\"ts\": 1500}";
    private static final String MARKS = "{}[]\":, \\\n-.e019tnå";

    private final PlainEvents plain = PlainEvents.of(
            ConfigFile.parse("views: [{id: v, window: {size: 1s}, events: {topic: t, key: /user, ts: /ts}}]", List.of())
                    .views()
                    .get(0)
                    .events());

    @Test
    void picksTheMembersAtTheTop() {
        assertThat(plain.read(RECORD.getBytes(UTF_8))).hasToString("{\"user\":\"a b\",\"ts\":1500}");
    }

    @Test
    void whateverItTakesTheFullReaderReadsAlike() {
        Random random = new Random(1);
        int taken = 0;
        for (int turn = 0; turn < 200_000; turn++) {
            StringBuilder record = new StringBuilder(RECORD);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(record.length() + 1);
                int mark = random.nextInt(MARKS.length());
                record.replace(at, at + random.nextInt(3), MARKS.substring(mark, mark + random.nextInt(2)));
            }
            byte[] bytes = record.toString().getBytes(UTF_8);
            JsonNode picked = plain.read(bytes);
            if (picked != null) {
                taken++;
                JsonNode whole = JsonTrees.read(bytes, 0);
                assertThat(picked.path("user") + " " + picked.path("ts"))
                        .as("%s", record)
                        .isEqualTo(whole.path("user") + " " + whole.path("ts"));
            }
        }
        assertThat(taken).isGreaterThan(10_000);
    }
}
