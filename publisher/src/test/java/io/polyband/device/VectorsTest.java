package io.polyband.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.expression.Expression;
import io.polyband.expression.Formula;
import io.polyband.expression.Parser;
import io.polyband.expression.Postfix;
import io.polyband.feed.RecipeRecord;
import io.polyband.filter.SourceFilter;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** The protocol's vectors, which the Python publisher passes too. */
class VectorsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Comparator<JsonNode> BY_VALUE = (one, other) ->
            one.equals(other) || (one.isNumber() && other.isNumber() && one.asDouble() == other.asDouble()) ? 0 : 1;

    private final JsonNode vectors;

    VectorsTest() throws IOException {
        vectors = JSON.readTree(Path.of("../clients/vectors.json").toFile());
    }

    @TestFactory
    Stream<DynamicTest> aValueIsStatedWithItsWidth() {
        return each("widths", JsonNode::toString, vector -> {
            List<Tick> said = new ArrayList<>();
            Reporter reporter = new Reporter(SourceFilter.ofDevice(1_000, said::add));
            reporter.take(AdviceJson.read(("{\"bands\":{\"a\":" + vector.get("band") + "}}").getBytes(UTF_8)));
            reporter.offer(Map.of("a", number(vector.get("value"))), 0);

            assertThat(said).extracting(Tick::band).containsExactly(number(vector.get("width")));
        });
    }

    @TestFactory
    Stream<DynamicTest> aFormulaHasItsStepsAndTheValueThatTheJobWouldGiveIt() {
        Map<String, Double> readings = numbers(vectors.get("readings"));
        ToDoubleFunction<String> values = item -> readings.getOrDefault(item, Double.NaN);
        return each("formulas", vector -> vector.get("text").asText(), vector -> {
            Postfix steps = RecipeRecord.readFormula(vector.get("steps"));
            Expression written = Parser.parse(vector.get("text").asText());
            Formula inJob = Formula.of(written);
            double expected = number(vector.get("value"));

            assertThat(Postfix.of(written)).isEqualTo(steps);
            for (double value : List.of(
                    steps.valueAt(values),
                    inJob.valueAt(inJob.items().stream().mapToDouble(values).toArray()))) {
                assertThat(value).isCloseTo(expected, within(Double.isNaN(expected) ? 0 : 1e-11 * Math.abs(expected)));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> otherStepsAreRefused() {
        return each(
                "notFormulas",
                JsonNode::toString,
                steps -> assertThatThrownBy(() -> RecipeRecord.readFormula(steps))
                        .isInstanceOf(BadInputException.class));
    }

    @TestFactory
    Stream<DynamicTest> aDeviceSaysWhatItMust() {
        return each("conversations", vector -> vector.get("name").asText(), vector -> {
            Device device = new Device(Duration.ofMillis(vector.get("heartbeat").asLong()));
            for (JsonNode step : vector.get("steps")) {
                device.reporter.offer(numbers(step.path("read")), step.get("at").asLong());
                if (step.has("advice")) {
                    device.reporter.take(AdviceJson.read(JSON.writeValueAsBytes(step.get("advice"))));
                }
                JsonNode frames =
                        JSON.readTree("[" + new String(device.outbox.message(), UTF_8).replace('\n', ',') + "]");
                device.outbox.confirm();

                assertThat(frames.equals(BY_VALUE, step.get("frames")))
                        .as("%s gave %s", step, frames)
                        .isTrue();
            }
        });
    }

    private Stream<DynamicTest> each(String kind, Function<JsonNode, String> name, ThrowingConsumer<JsonNode> check) {
        assertThat(vectors.get(kind)).isNotEmpty();
        return vectors.get(kind)
                .valueStream()
                .map(vector -> dynamicTest(name.apply(vector), () -> check.accept(vector)));
    }

    private static Map<String, Double> numbers(JsonNode values) {
        Map<String, Double> numbers = new LinkedHashMap<>();
        values.forEachEntry((name, value) -> numbers.put(name, number(value)));
        return numbers;
    }

    private static double number(JsonNode value) {
        return value.asDouble(Double.NaN);
    }

    private static final class Device {
        final Outbox outbox = new Outbox();
        final Reporter reporter;

        Device(Duration heartbeat) {
            reporter = new Reporter(SourceFilter.ofDevice(heartbeat.toMillis(), this::send));
        }

        private void send(Tick statement) {
            outbox.add(statement, reporter.revision());
        }
    }
}
