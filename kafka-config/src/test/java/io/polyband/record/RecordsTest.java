package io.polyband.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.coordinator.Result;
import io.polyband.feed.BandRecord;
import io.polyband.feed.TickJson;
import io.polyband.filter.Band;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordsTest {
    @Test
    void anInstanceWithTheLongestNamesForAllItsThresholdsFitsItsTopic() {
        Map<String, Alert.Verdict> alerts = new HashMap<>();
        Map<String, Double> thresholds = new HashMap<>();
        for (int alert = 0; alert < Query.MAX_ALERTS; alert++) {
            alerts.put(alert + "\1".repeat(997), Alert.Verdict.UNCERTAIN);
            thresholds.put(alert + "\1".repeat(997), 1.0);
        }
        List<String> names = List.copyOf(alerts.keySet());
        Result result = new Result(
                names.get(0),
                1,
                Result.Status.STALE,
                1,
                1,
                new Result.Fault("silent", names),
                false,
                null,
                alerts,
                null,
                null,
                1,
                new Result.Rows(Map.of("k", names.get(0)), 200, 100, names, thresholds));

        assertThat(ResultJson.write(result, 1).length).isLessThan(1_000_000);
    }

    private static final long KAFKA_TIME = 1_739_457_000_000L;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"item":"x","ts":5,"value":1.5}                          | 5             | 1.5
            {"value":" -2e3 ","other":{"ts":[1]},"item":"x"}         | 1739457000000 | -2000
            {"item":"x","ts":"2025-02-13T15:30:00+01:00","value":1}  | 1739457000000 | 1
            {"item":"x","ts":"1739457000000","value":null}           | 1739457000000 | NaN
            {"item":"x","ts":7.9,"value":NaN}                        | 7             | NaN
            {"item":"x","ts":null,"value":"-Infinity"}               | 1739457000000 | NaN
            """)
    void aTickIsReadInEveryFormThatIsAllowed(String record, long ts, double value) {
        assertThat(decode(record)).containsExactly(new Tick("x", ts, value));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1]                                              | not a JSON object
            {"item":"x","value":1                            | not valid JSON
            {"item":"x","value":1}{}                         | more than one
            {"item":"","value":1}                            | item must be text
            {"item":"x"}                                     | no value
            {"item":"x","value":"1,5"}                       | value is not a number
            {"item":"x","value":true}                        | value is not a number
            {"item":"x","value":1,"ts":"noon"}               | ts:
            {"item":"x","value":1,"ts":1739457000000000}     | looks like microseconds
            {"item":"x","ts":1739456998,"value":1}           | looks like seconds
            {"item":"x","value":1,"ts":1739457060001}        | max-ahead
            {"item":"x","value":1,"band":0.5}                | validForMs
            {"item":"x","value":1,"band":-1,"validForMs":10} | not negative
            """)
    void anUnreadableTickSaysWhy(String record, String reason) {
        assertThatThrownBy(() -> decode(record))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aTickFilteredAtItsSourceKeepsItsBandAndAByteOrderMarkIsSkipped() {
        Tick tick = new Tick("größe \"1\"", 5, 0.1, 0.6, 60_000);

        assertThat(decode("\uFEFF" + new String(TickJson.write(tick), UTF_8))).containsExactly(tick);
    }

    @Test
    void aResultHasTheFixedFieldsAndSurvivesTheRoundTrip() {
        Result ok = new Result("portfolio", 5, Result.Status.OK, 53210.4, 266.05, null, false, null, Map.of());
        Result unknown = new Result(
                "q",
                6,
                Result.Status.UNKNOWN,
                Double.NaN,
                Double.NaN,
                new Result.Fault("why", List.of("x")),
                true,
                "r1",
                Map.of("breach", Alert.Verdict.UNCERTAIN));

        assertThat(new String(ResultJson.write(ok), UTF_8))
                .isEqualTo("{\"query\":\"portfolio\",\"ts\":5,\"value\":53210.4,\"error\":266.05,\"status\":\"ok\"}");
        assertThat(new String(ResultJson.write(unknown), UTF_8)).doesNotContain("value", "error");
        assertThat(ResultJson.read(ResultJson.write(unknown, 99))).contains(unknown);
        assertThat(ResultJson.read("{\"query\":\"q\",\"ts\":1,\"status\":\"new\"}".getBytes(UTF_8)))
                .isEmpty();
    }

    @Test
    void aBandSurvivesTheRoundTripAndGarbageIsNoBand() {
        for (Band band : List.of(Band.EXACT, new Band(0.5, 0.01, -1, 7, 0.25))) {
            BandRecord record = new BandRecord("x", band, 12, 34, 56);
            assertThat(BandRecord.read(record.toJson())).contains(record);
        }
        for (String garbage : List.of(
                "",
                "\u0000",
                "{\"version\":2,\"item\":\"x\",\"band\":1}",
                "{\"version\":1,\"item\":\"x\",\"band\":-1}")) {
            assertThat(BandRecord.read(garbage.getBytes(UTF_8))).isEmpty();
        }
    }

    private static List<Tick> decode(String record) {
        return new TickJson().decode(null, record.getBytes(UTF_8), KAFKA_TIME, KAFKA_TIME + 60_000);
    }
}
