package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private static final Path EXAMPLES = Path.of("..", "examples");
    private static final Path PORTFOLIO = EXAMPLES.resolve("portfolio.yaml");

    @TempDir
    static Path folder;

    private static Path ticks;

    @BeforeAll
    static void simulate() throws IOException {
        ticks = Files.writeString(
                folder.resolve("ticks.csv"),
                Command.run("simulate", "--duration", "2m").out());
    }

    @ParameterizedTest
    @CsvSource({"portfolio, 0", "portfolio, 5s", "portfolio, never", "arbitrage, 0", "oil-spill, 0", "option-book, 0"})
    void everyExampleKeepsItsBoundOnFewTicks(String example, String delay) throws IOException {
        JsonNode summary =
                summary(Command.run("replay", EXAMPLES.resolve(example + ".yaml"), "--ticks", ticks, "--delay", delay));

        assertThat(summary.path("violations").asInt(-1)).isZero();
        assertThat(summary.path("okShare").asDouble()).isGreaterThan(0.999);
        assertThat(summary.path("messages").asInt())
                .isLessThan(summary.path("ticks").asInt() / 20);
    }

    @ParameterizedTest
    @CsvSource({"local", "flink"})
    void eitherEngineWritesAsManyRecordsAsItsSummaryCounts(String engine) throws IOException {
        Path results = folder.resolve(engine + "-results.jsonl");
        Path messages = folder.resolve(engine + "-messages.jsonl");

        JsonNode summary = summary(Command.run(
                "replay",
                PORTFOLIO,
                "--ticks",
                ticks,
                "--engine",
                engine,
                "--results",
                results,
                "--messages",
                messages));

        assertThat(summary.path("violations").asInt(-1)).isZero();
        assertThat(summary.path("okShare").asDouble()).isGreaterThan(0.99);
        assertThat(summary.path("unusedTicks"))
                .isEqualTo(summary(Command.run("replay", PORTFOLIO, "--ticks", ticks))
                        .path("unusedTicks"));
        assertThat(Files.readAllLines(results)).hasSize(summary.path("results").asInt());
        assertThat(Files.readAllLines(messages))
                .hasSize(summary.path("messages").asInt());
    }

    @Test
    void thePumpsComeAndGoOnFewTicks() throws IOException {
        Path pumps = Files.writeString(
                folder.resolve("pumps.csv"), Command.run("simulate", "--fleet").out());
        Path summaries = folder.resolve("summaries.jsonl");

        JsonNode summary = summary(
                Command.run("replay", EXAMPLES.resolve("pumps.yaml"), "--ticks", pumps, "--summaries", summaries));

        assertThat(summary.path("messages").asInt())
                .isLessThan(summary.path("ticks").asInt() / 10);
        assertThat(Files.readAllLines(summaries)).hasSize(5);
    }

    @Test
    void theMarginBookHasACallButNoneAtItsSplit() throws IOException {
        Path results = folder.resolve("margin.jsonl");

        summary(Command.run(
                "replay",
                EXAMPLES.resolve("margin-book.yaml"),
                "--ticks",
                EXAMPLES.resolve("margin-book-ticks.csv"),
                "--results",
                results));

        assertThat(Files.readAllLines(results))
                .noneMatch(line -> line.contains(
                        Long.toString(Instant.parse("2025-02-13T14:35:00Z").toEpochMilli())))
                .anyMatch(line -> line.contains("nav.A1") && line.contains("\"margin-call\":\"yes\""))
                .anyMatch(line -> line.contains("nav.A3") && line.contains("removed"));
    }

    @Test
    void theLocalEngineGivesTheSameEveryTime() {
        assertThat(Command.run("replay", PORTFOLIO, "--ticks", ticks))
                .isEqualTo(Command.run("replay", PORTFOLIO, "--ticks", ticks));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --set    | ticks.latenes=1s                  | the nearest known key is 'lateness'
            --set    | queries.value-usd.expression=2*(x | column 5
            --delay  | soon                              | --delay
            --engine | spark                             | --engine
            """)
    void aMistakeGetsOneMessageAndStatusTwo(String flag, String value, String message) {
        Command command = Command.run("replay", PORTFOLIO, "--ticks", ticks, flag, value);

        assertThat(command.status()).isEqualTo(2);
        assertThat(command.out()).isEmpty();
        assertThat(command.err()).contains(message).doesNotContain("\tat ");
    }

    @Test
    void anInputIsNeverOverwritten() throws IOException {
        long size = Files.size(ticks);

        assertThat(Command.run("replay", PORTFOLIO, "--ticks", ticks, "--results", ticks)
                        .status())
                .isEqualTo(2);
        assertThat(ticks).hasSize(size);
    }

    private static JsonNode summary(Command command) throws IOException {
        assertThat(command.status()).as(command.err()).isZero();
        return new ObjectMapper().readTree(command.out());
    }
}
