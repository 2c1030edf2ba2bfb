package io.polyband.cli.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ReplayViewCommandTest {
    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();

    @BeforeEach
    void writeInputs() throws IOException {
        Files.writeString(folder.resolve("events.csv"), "ts,key\n1000,a\n2000,a\n3000,b\n61000,c\n");
        Files.writeString(folder.resolve("values.csv"), "ts,item,value\n0,a,5\n0,b,1\n0,c,9\n90000,b,7\n");
        view("where: value > 2");
    }

    @Test
    void writesRowsAClosingRecordForEachWindowAndASummary() throws IOException {
        replay("--preload", "--budget", "0", "--results", path("results.jsonl"), "--summary", path("summary.json"));

        List<String> records = Files.readAllLines(folder.resolve("results.jsonl"));
        assertThat(records.get(0)).isEqualTo("""
                {"kind":"row","view":"v","windowEnd":60000,"key":"a","count":2,"fields":{"value":5},"fetchedAt":60000,"confidence":1.0}""");
        assertThat(records.get(1)).startsWith("""
                {"kind":"end","view":"v","windowEnd":60000,"rows":1,"missing":0,"lookups":0,"estimatedAccuracy":1.0,""");
        // Of the 2 + 3 + 1 candidates, only b in the second window is judged by a value that has crossed the threshold.
        JsonNode summary =
                new ObjectMapper().readTree(folder.resolve("summary.json").toFile());
        assertThat(summary.fieldNames())
                .toIterable()
                .containsExactly("evaluations", "lookups", "accuracy", "estimatedAccuracy");
        assertThat(summary.get("evaluations").intValue()).isEqualTo(3);
        assertThat(summary.get("accuracy").doubleValue()).isEqualTo(5.0 / 6);
    }

    @Test
    void changeTimesLetTheViewLearnSchedules() throws IOException {
        StringBuilder events = new StringBuilder("ts,key\n");
        StringBuilder values = new StringBuilder("ts,item,value\n");
        for (int minute = 0; minute < 200; minute++) {
            for (int key = 0; key < 8; key++) {
                events.append(60_000 * minute + ",k" + key + "\n");
                values.append(60_000 * minute + ",k" + key + "," + (minute + 3 * key) / (9 + key) + "\n");
            }
        }
        Files.writeString(folder.resolve("events.csv"), events);
        Files.writeString(folder.resolve("values.csv"), values);
        view("policy: impact");

        replay("--preload", "--changed-at", "--summary", path("told.json"));
        replay("--preload", "--policy", "lru", "--summary", path("lru.json"));

        assertThat(accuracy("told.json")).isGreaterThan(accuracy("lru.json") + 0.15);
    }

    private double accuracy(String summary) throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve(summary).toFile())
                .get("accuracy")
                .doubleValue();
    }

    @Test
    void saysWhenTheTargetIsOutOfReach() throws IOException {
        view("accuracy: 99%");
        replay("--policy", "lru", "--results", path("results.jsonl"));

        assertThat(out.toString()).contains("0.990, out of reach");
        assertThat(Files.readString(folder.resolve("results.jsonl"))).contains("\"targetMet\":false");
    }

    @Test
    void theBackgroundTakesTheNameOfTheViewsOnlyField() throws IOException {
        view("where: fans > 2, lookup: {http: {url: 'http://localhost/{key}'}, fields: {fans: /n}}");
        replay("--results", path("results.jsonl"));

        assertThat(Files.readString(folder.resolve("results.jsonl"))).contains("\"fields\":{\"fans\":5}");
    }

    @Test
    void aMistakeIsNamedAndNoInputIsOverwritten() throws IOException {
        assertThatThrownBy(() -> replay("--policy", "fifo")).hasMessageContaining("expected one of impact");
        assertThatThrownBy(() -> replay("--results", path("events.csv"))).hasMessageContaining("cannot write");
        view("where: valeu > 2");
        assertThatThrownBy(() -> replay())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("views.yaml:1: view 'v': where: 'valeu' is neither");
    }

    private void view(String keys) throws IOException {
        Files.writeString(
                folder.resolve("views.yaml"),
                "views: [{id: v, window: {size: 2m, slide: 1m}, budget: 1, " + keys + "}]");
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private void replay(String... flags) throws IOException {
        ReplayViewCommand command = new ReplayViewCommand();
        Stream<String> inputs =
                Stream.of(path("views.yaml"), "--events", path("events.csv"), "--background", path("values.csv"));
        new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(new StringWriter()))
                .parseArgs(Stream.concat(inputs, Stream.of(flags)).toArray(String[]::new));
        command.call();
    }
}
