package io.polyband.job.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventTicksTest {
    private static final String VIEW = """
            views:
              - id: v
                events: {topic: polyband.ticks, key: /item}
                window: {size: 1m}
                lookup: {http: {url: "http://127.0.0.1:1/{key}"}, fields: {shares: /shares}}
                emit: events
                publish: {"{key}.held": shares}
            """;

    private final EventTicks format = new EventTicks(config(VIEW).views().get(0), List.of("{key}.held"));

    @Test
    void anEventKeepsItsKeyAndRecordAndItsLaneDependsOnTheKeyAlone() {
        Tick first = decode("{\"item\": \"a\\u0000b\",\n \"n\": 1.10}").get(0);

        assertThat(EventTicks.event(first))
                .isEqualTo(new ViewInput.Event("a\0b", 5000, "{\"item\":\"a\\u0000b\",\"n\":1.10}"));
        for (int n = 0; n < 20; n++) {
            assertThat(format.lane(decode("{\"item\": \"a\\u0000b\", \"n\": " + n + "}")
                            .get(0)))
                    .isEqualTo(format.lane(first));
        }
    }

    @Test
    void aViewSkipsTheTicksThatItPublished() {
        assertThat(decode("{\"item\": \"AAPL.held\"}")).isEmpty();
        assertThat(decode("{\"item\": \"AAPLxheld\"}")).hasSize(1);
    }

    @Test
    void anEventTooLargeToPassOnIsRefused() {
        assertThatThrownBy(() -> decode("{\"item\": \"a\", \"text\": \"" + "x".repeat(600_000) + "\"}"))
                .isInstanceOf(BadInputException.class);
    }

    @Test
    void anEventIsNotCopiedWithoutLimitForItsKeys() {
        String keys = IntStream.range(0, 3_000).boxed().toList().toString();

        assertThatThrownBy(() -> decode("{\"item\": " + keys + "}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("once for each of its keys");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            emit: events       | where: share > 1 | is neither count nor one of the fields [shares]
            127.0.0.1:1/{key}  | {key}.localhost/ | in its path or query
            {key}.held         | {key}            | under the names of the ticks that it reads
            events: {topic     | '#'              | is missing; only replay-view
            """)
    void aViewThatCannotRunIsRefusedWithItsPlace(String right, String wrong, String message) {
        assertThatThrownBy(() -> ViewPipeline.check(config(VIEW.replace(right, wrong))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(":2: view 'v'", message);
    }

    private List<Tick> decode(String record) {
        return format.decoder().decode(null, record.getBytes(StandardCharsets.UTF_8), 5000, 10_000);
    }

    private static Config config(String yaml) {
        return ConfigFile.parse(yaml, List.of());
    }
}
