package io.polyband.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import io.polyband.query.Alert;
import io.polyband.query.Bound;
import io.polyband.query.Query;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryJsonTest {

    @Test
    void readsBackWhatItWrites() {
        List<Alert> alerts = List.of(new Alert("low", false, -1e-9), new Alert("high", true, 5));
        for (Bound bound : List.of(Bound.absolute(1e-7), new Bound(0.5, 0), new Bound(0.5, 10))) {
            Query query = Query.of("größe \"1\"", "`a b`*c", bound, "null", alerts);

            assertThat(QueryJson.read(query.id(), QueryJson.write(query), Vocabulary.NONE))
                    .isEqualTo(query);
        }
    }

    @Test
    void takesTheIdFromTheKeyAndSkipsUnknownFieldsAndTheEnvironment() {
        String record = """
                {"expression": "x", "bound": "1%", "floor": null, "revision": "${PATH}", "owner": {"desk": [1]}}""";

        assertThat(QueryJson.read("q", record.getBytes(UTF_8), Vocabulary.NONE))
                .isEqualTo(Query.of("q", "x", new Bound(1, 0), "${PATH}", List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"id": "other", "expression": "x", "bound": 1} | key must be its id
            {"expression": "x"} | 'bound' is missing
            {"expression": "x", "bound": 0} | above zero
            {"expression": "x", "bound": 1, "bound": 2} | given twice
            {"expression": "x", "bound": 1, "alerts": [{"name": "a"}]} | either 'below' or 'above'
            {"expression": "x", "bound": 1} {} | goes on after
            {"expression": "x", | not valid JSON
            [] | not a JSON object
            """)
    void refusesAnInvalidRecord(String record, String message) {
        assertThatThrownBy(() -> QueryJson.read("q", record.getBytes(UTF_8), Vocabulary.NONE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
