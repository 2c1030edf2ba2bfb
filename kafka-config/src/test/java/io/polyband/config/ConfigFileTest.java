package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.polyband.config.topic.TopicStart;
import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.KafkaSettings.Delivery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final String SECRET = "hunter2";
    private static final Map<String, String> ENVIRONMENT = Map.of("PASSWORD", SECRET, "EMPTY", "");
    private static final String FULL = """
            name: risk
            kafka:
              bootstrap-servers: [a:9092, b:9092]
              properties:
                sasl.jaas.config: Module required password="${PASSWORD}" literal="$${HOME}";
              delivery: exactly-once
              replication-factor: 3
            flink:
              s3.secret-key: ${PASSWORD}
              parallelism: {default: 2}
            ticks:
              start: 2025-02-13T14:31:00Z
              stale-after: {"*.bid": 5s, "A*": 1m, AAPL.bid: never}
              sources:
                - topic: quotes
                  only: {/type: ticker}
                  items: {"{/product_id}.bid": /best_bid}
                  lateness: 2s
            bands: {policy: dual-dab, mu: 7}
            queries:
              - id: my.portfolio
                expression: 100*AAPL + 900*`7203.T`/USDJPY
                bound: 0.5%
                floor: 10
                revision: 0012
                alerts: [{name: breach, below: 50000}]
            """;

    @TempDir
    Path folder;

    private Config read(String yaml, String... overrides) throws IOException {
        return ConfigFile.read(Files.writeString(folder.resolve("c.yaml"), yaml), List.of(overrides), ENVIRONMENT);
    }

    @Test
    void fillsInTheDefaults() throws IOException {
        Config config = read("queries: []");

        assertThat(config.name()).isEqualTo("polyband");
        assertThat(config.kafka()).isEqualTo(new KafkaSettings(null, Map.of(), Delivery.AT_LEAST_ONCE, 4, null));
        assertThat(config.ticks().lateness()).isEqualTo(Duration.ofMillis(200));
        assertThat(config.ticks().staleAfter().millisFor("x")).isEqualTo(StaleAfter.NEVER);
        assertThat(config.results().repeatAfter()).isEqualTo(Duration.ofMinutes(5));
    }

    @Test
    void readsEverySection() throws IOException {
        Config config = read(FULL);

        assertThat(config.kafka().bootstrapServers()).isEqualTo("a:9092,b:9092");
        assertThat(config.kafka().properties())
                .containsExactly(
                        entry("sasl.jaas.config", "Module required password=\"hunter2\" literal=\"${HOME}\";"));
        assertThat(config.flink()).containsEntry("parallelism.default", "2");
        assertThat(config.ticks().start()).isEqualTo(new TopicStart.At(1_739_457_060_000L));
        assertThat(config.ticks().latenessOf("quotes")).isEqualTo(Duration.ofSeconds(2));
        assertThat(config.bands().mu()).isEqualTo(7);
        assertThat(config.queries().get(0).revision()).isEqualTo("0012");
    }

    @Test
    void anExactNameWinsAndThenTheFirstPattern() throws IOException {
        StaleAfter limits = read(FULL).ticks().staleAfter();

        assertThat(limits.millisFor("AAPL.bid")).isEqualTo(StaleAfter.NEVER);
        assertThat(limits.millisFor("AMZN.bid")).isEqualTo(5_000);
        assertThat(limits.millisFor("AMZN.bid.size")).isEqualTo(60_000);
        assertThat(limits.millisFor("SAP-bid")).isEqualTo(StaleAfter.NEVER);
    }

    @Test
    void survivesSerializationAndKeepsSecretsOutOfItsText() throws IOException, ClassNotFoundException {
        Config config = read(FULL);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(config);
        }

        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(config);
        assertThat(config.toString()).contains("sasl.jaas.config").doesNotContain(SECRET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1e3", "no", "1.10", "2025-01-01"})
    void keepsAnIdAsItIsWritten(String id) throws IOException {
        assertThat(read("queries: [{id: " + id + ", expression: x, bound: 1}]").queries())
                .extracting(Query::id)
                .containsExactly(id);
    }

    @Test
    void overridesReachDottedKeysAndListElements() throws IOException {
        Config config = read(
                FULL,
                "flink.parallelism.default=8",
                "kafka.properties.client.rack=a=b: [c]",
                "ticks.stale-after.AM*=2s",
                "ticks.sources.0.lateness=3s",
                "queries.my.portfolio.revision=next",
                "results.repeat-after=1h");

        assertThat(config.flink()).containsEntry("parallelism.default", "8");
        assertThat(config.kafka().properties()).containsEntry("client.rack", "a=b: [c]");
        assertThat(config.ticks().staleAfter().millisFor("AMZN.bid")).isEqualTo(2_000);
        assertThat(config.ticks().latenessOf("quotes")).isEqualTo(Duration.ofSeconds(3));
        assertThat(config.queries().get(0).revision()).isEqualTo("next");
        assertThat(config.results().repeatAfter()).isEqualTo(Duration.ofHours(1));
    }

    @Test
    void anOverrideChangesOnlyOneUserOfAnAlias() throws IOException {
        Config config = read("""
                queries:
                  - &first {id: a, expression: x, bound: 1, revision: shared}
                  - {<<: *first, id: b}
                """, "queries.a.revision=own");

        assertThat(config.queries()).extracting(Query::revision).containsExactly("own", "shared");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ticks:\\n  latenes: 1s | c.yaml:3: ticks: unknown key 'latenes'; the nearest known key is 'lateness'
            name: a\\nname: b | c.yaml:3: the key 'name' is given twice, first at
            name: my job | c.yaml:2: name: Kafka needs a name
            name: ${UNSET} | c.yaml:2: name: the environment variable UNSET is not set
            name: ${EMPTY} | the environment variable EMPTY is empty
            ticks: {lateness: 200} | ticks.lateness: expected a duration with a unit
            ticks: {idle-after: 0s} | must be longer than 0
            ticks: {lateness: "${PASSWORD}"} | (found '${PASSWORD}')
            ticks: {sources: [{topic: q, items: {x: price}}]} | ticks.sources[0].items.x: expected a JSON pointer
            ticks: {sources: [{topic: q, items: {"{sym}": /p}}]} | such as {/symbol}.bid
            ticks: {sources: [{topic: polyband.ticks}]} | this job's own topics
            kafka: {partitions: 0} | expected a whole number from 1
            kafka: {bootstrap-servers: "user:hunter2@host"} | expected host:port
            kafka: {properties: {password:hunter2}} | with a space after the colon
            kafka: {properties: {password: "hunter2}} | not valid YAML
            kafka: {properties: hunter2} | expected keys with values
            flink: &loop {a: *loop} | may not refer to the mapping that holds it
            bands: {policy: fastest} | expected one of
            bands: {mu: -1} | mu
            ticks:\\n\\tlateness: 1s | indent with spaces
            """)
    void namesThePlaceAndCauseOfAMistakeButNoSecret(String yaml, String message) {
        assertThatThrownBy(() -> read("queries: []\n" + yaml.translateEscapes()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining(SECRET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            bands.polcy=exact | --set: bands: unknown key 'polcy'; the nearest known key is 'policy'
            bands.policy | --set takes KEY=VALUE
            name.first=a | 'name' holds a single value
            queries.other.bound=1 | no element with the id or position 'other'
            """)
    void refusesABadOverride(String override, String message) {
        assertThatThrownBy(() -> read(FULL, override)).hasMessageContaining(message);
    }

    @Test
    void refusesTwoQueriesWithOneId() {
        assertThatThrownBy(() -> read("""
                        queries:
                          - {id: a, expression: x, bound: 1}
                          - {id: a, expression: y, bound: 1}
                        """))
                .hasMessageContainingAll("c.yaml:3", "the id 'a' is given twice", "c.yaml:2");
    }

    @Test
    void refusesAnEmptyOrMissingFile() {
        assertThatThrownBy(() -> read("# nothing\n")).hasMessageContaining("no 'queries' and no 'views'");
        assertThatThrownBy(() -> ConfigFile.read(folder.resolve("none.yaml"), List.of()))
                .hasMessageEndingWith("none.yaml: no such file");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-8, false", "UTF-32LE, true"})
    void readsEachFormOfUnicode(Charset charset, boolean mark) throws IOException {
        String yaml = (mark ? "\uFEFF" : "") + "queries:\r\n- {id: größe📈, expression: x, bound: 1}\r\n";
        Path file = Files.writeString(folder.resolve("c.yaml"), yaml, charset);

        assertThat(ConfigFile.read(file, List.of()).queries().get(0).id()).isEqualTo("größe📈");
    }

    @Test
    void namesTheFileThatIsNotUnicode() throws IOException {
        Path file = Files.writeString(folder.resolve("c.yaml"), "queries: []\n# größe", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> ConfigFile.read(file, List.of())).hasMessageContaining("c.yaml: this is not UTF-8");
    }

    @Test
    void readsAHundredThousandQueries() throws IOException {
        String queries = IntStream.range(0, 100_000)
                .mapToObj(i -> "  - {id: q" + i + ", expression: 2*a*b + 3*c*d, bound: 1%}\n")
                .collect(Collectors.joining());

        assertThat(read("queries:\n" + queries).queries()).hasSize(100_000);
    }
}
