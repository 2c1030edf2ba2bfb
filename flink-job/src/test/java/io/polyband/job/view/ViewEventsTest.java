package io.polyband.job.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.input.BadInputException;
import io.polyband.view.join.KeyedEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewEventsTest {
    private static final String VIEW = """
            views:
              - id: v
                events: {topic: polyband.ticks, key: /item}
                window: {size: 1m}
                lookup: {http: {url: "http://127.0.0.1:1/{key}"}, fields: {shares: /shares}}
                emit: events
                publish: {"{key}.held": shares}
            """;

    private final ViewEvents format = new ViewEvents(config(VIEW).views().get(0), List.of("{key}.held"));

    @Test
    void anEventKeepsItsKeyAndRecord() {
        KeyedEvent event = decode("{\"item\": \"a\\u0000b\",\n \"n\": 1.10}").get(0);

        assertThat(event).extracting(KeyedEvent::key, KeyedEvent::ts).containsExactly("a\0b", 5000L);
        assertThat(event.json()).asString(UTF_8).isEqualTo("{\"item\":\"a\\u0000b\",\"n\":1.10}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1/{key}"}        | 1/v2/{key}"}                         | false
        shares: /shares} | shares: /held}                       | false
        1/{key}"}        | 1/{key}", headers: {X-Tenant: b}}    | false
        1/{key}"}        | 1/{key}", headers: {X-Api-Key: new}} | true
        /shares}}        | /shares}, rate-limit: 5/s}           | true
        """)
    void valuesOutliveAChangeOfLimitsOrCredentialsButNotOfWhatIsAsked(String before, String after, boolean kept) {
        String changed =
                ViewParts.source(config(VIEW.replace(before, after)).views().get(0));

        assertThat(changed.equals(ViewParts.source(config(VIEW).views().get(0))))
                .isEqualTo(kept);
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
            emit: events       | output: {topic: polyband.results} | the job uses this topic
            events: {topic     | '#'              | is missing; only replay-view
            """)
    void aViewThatCannotRunIsRefusedWithItsPlace(String right, String wrong, String message) {
        assertThatThrownBy(() -> ViewPipeline.check(config(VIEW.replace(right, wrong))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(":2: view 'v'", message);
    }

    @Test
    void viewsCannotFeedEachOtherInACircle() {
        String view =
                "- {id: %s, events: {topic: %1$s}, window: {size: 1m}, output: {topic: %s}, lookup: {http: {url: 'http://127.0.0.1:1/{key}'}, fields: {n: /n}}}\n";

        assertThatThrownBy(() ->
                        ViewPipeline.check(config("views:\n" + view.formatted("a", "b") + view.formatted("b", "a"))))
                .hasMessageContaining("would read its own records");
    }

    private List<KeyedEvent> decode(String json) {
        ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>(
                "t",
                0,
                0,
                5000,
                TimestampType.CREATE_TIME,
                0,
                0,
                null,
                json.getBytes(UTF_8),
                new RecordHeaders(),
                Optional.empty());
        return format.decoder().decode(record, 5000, 10_000);
    }

    private static Config config(String yaml) {
        return ConfigFile.parse(yaml, List.of());
    }
}
