package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A configuration costs about its size, or is refused. The sizes are such that their square would never end. */
class ConfigLimitsTest {
    private static final String VIEW = "views: [{id: v, window: {size: 1m}, ";

    @TempDir
    Path folder;

    @Test
    void mergesThatDoubleAtEveryLevelAreResolvedOnce() {
        String defaults = "&a0 {bound: 1}";
        for (int level = 1; level <= 45; level++) {
            defaults = "&a" + level + " {<<: [" + defaults + ", *a" + (level - 1) + "]}";
        }

        assertThat(read("queries: [{id: q, expression: x, <<: " + defaults + "}]")
                        .queries())
                .containsExactly(Query.of("q", "x", Bound.absolute(1)));
    }

    @Test
    void eachQueryMayMergeTheOneBefore() {
        Config config = read("queries:\n- &q0 {id: first, expression: x, bound: 1}\n"
                + join(50_000, n -> "- &q" + (n + 1) + " {<<: *q" + n + ", id: q" + n + "}\n"));

        assertThat(config.queries()).hasSize(50_001).last().isEqualTo(Query.of("q49999", "x", Bound.absolute(1)));
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierMergesOverLaterOnes() {
        Config config = read("queries: [{<<: [{id: a, bound: 2}, {bound: 3, expression: y}], id: own}]");

        assertThat(config.queries()).containsExactly(Query.of("own", "y", Bound.absolute(2)));
        assertRefused("queries: [{<<: {id: a, id: b}}]", "the key 'id' is given twice");
        assertRefused("queries: [{<<: {}, <<: {}}]", "the key '<<' is given twice");
        assertRefused("queries: [{<<: text}]", "takes keys with values");
        assertRefused("queries: []\n---\nname: a", "a second document");
    }

    @Test
    void aliasesThatMultiplyALongFormulaAreRefused() {
        assertRefused(
                "queries:\n- &q {id: first, bound: 1, expression: x" + "+x".repeat(400_000) + "}\n"
                        + join(20_000, n -> "- {<<: *q, id: q" + n + "}\n"),
                "characters once its aliases");
    }

    @Test
    void aliasesThatMultiplyAListOfAlertsAreRefused() {
        assertRefused(
                "queries:\n- &q {id: first, bound: 1, expression: x, alerts: ["
                        + join(100, n -> "{name: a" + n + ", above: 1},") + "]}\n"
                        + join(20_000, n -> "- {<<: *q, id: q" + n + "}\n"),
                "keys and values once its aliases");
    }

    @Test
    void mergingOneLargeMappingOverAndOverIsRefused() {
        assertRefused(
                "flink: &big {" + join(9_000, n -> "k" + n + ": 1,") + "}\nticks: {<<: [" + "*big,".repeat(500_000)
                        + "]}",
                "keys and values once its aliases");
    }

    @Test
    void aVariableThatMultipliesIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("c.yaml"), "queries: []\nflink:\n  a: " + "${A}".repeat(1_000));

        assertThatThrownBy(() -> ConfigFile.read(file, List.of(), Map.of("A", "x".repeat(100_000))))
                .hasMessageContaining("characters once its aliases and variables");
    }

    @Test
    void aDocumentThatIsTooWideOrTooDeepIsRefused() {
        assertRefused("queries: [" + "1,".repeat(2_600_000) + "]", "at most 2,500,000 keys and values");
        assertRefused("ticks:\n stale-after:\n" + join(400_001, n -> "  p" + n + ": 1s\n"), "keys in one mapping");
        assertRefused("queries: " + "[".repeat(1_000_000), "nested too deeply");
        assertRefused(
                "flink:\n  k: &a0 {x: 1}\n" + join(200, n -> "  k" + n + ": &a" + (n + 1) + " {x: *a" + n + "}\n"),
                "nested too deeply");
        assertRefused("flink:\n  ? " + "k".repeat(100_000) + "\n  : 1", "keys that lead to one value");
    }

    @Test
    void formulasThatAreTooLargeTogetherAreRefused() {
        assertRefused(
                "queries:\n"
                        + join(6, n -> "- {id: q" + n + ", bound: 1, expression: x" + "+x".repeat(490_000) + "}\n"),
                "numbers, items and operators");
        assertRefused(
                "queries:\n"
                        + join(
                                5,
                                n -> "- {id: q" + n + ", bound: 1, expression: " + join(90_000, i -> "+x" + n + "_" + i)
                                        + "}\n"),
                "different items");
    }

    @Test
    void aFileThatIsTooLargeIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("c.yaml"), "queries: []\n" + "# filler\n".repeat(4_000_000));

        assertThatThrownBy(() -> ConfigFile.read(file, List.of())).hasMessageContaining("at most 32 MB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#", "# "})
    void aCharacterOfTwoUnitsMayStraddleTheScannersWindow(String start) {
        assertThat(read(start + "📈".repeat(2_200_000) + "\nname: far\nqueries: []")
                        .name())
                .isEqualTo("far");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "queries: [{id: q, expression: x, bound: DIGITS}]",
                "queries: [{id: q, expression: x, bound: 1%, floor: DIGITSx}]",
                "queries: [{id: q, expression: x, bound: 1, alerts: [{name: a, above: DIGITSx}]}]",
                "queries: [{id: DIGITS, expression: x, bound: 1}, {id: DIGITS}]",
                "ticks: {max-items: DIGITSx}",
                "ticks: {lateness: DIGITSs}",
                "ticks: {start: DIGITS}",
                "bands: {mu: DIGITSx}",
                VIEW + "accuracy: DIGITSx}]",
                VIEW + "lookup: {jdbc: {url: 'jdbc:', query: '?'}, rate-limit: 1/BLANKSs s}}]"
            })
    void aHugeNumberIsRefusedInAShortMessage(String yaml) {
        assertRefused(yaml.replace("DIGITS", "7".repeat(3_000_000)).replace("BLANKS", " ".repeat(3_000_000)), ":1: ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"bound\": DIGITS",
                "\"bound\": \"DIGITS\"",
                "\"id\": \"DIGITS\"",
                "\"bound\": 1, \"floor\": \"DIGITSx\""
            })
    void aHugeNumberInALiveQueryIsRefusedInAShortMessage(String fields) {
        String record = "{\"expression\": \"x\", " + fields.replace("DIGITS", "7".repeat(900_000)) + "}";

        assertThatThrownBy(() -> QueryJson.read("q", record.getBytes(StandardCharsets.UTF_8), Vocabulary.NONE))
                .isInstanceOf(BadInputException.class)
                .message()
                .hasSizeLessThan(300);
    }

    private static void assertRefused(String yaml, String reason) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason)
                .message()
                .hasSizeLessThan(300);
    }

    private static Config read(String yaml) {
        return ConfigFile.parse(yaml, List.of());
    }

    private static String join(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }
}
