package io.polyband.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.config.QueryJson;
import io.polyband.config.Vocabulary;
import io.polyband.query.Query;
import java.io.StringWriter;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reading a live query logs. It is tested here, since this module has the logging back end. */
class NearMissWarningTest {
    private final StringWriter log = new StringWriter();
    private final Logger logger = (Logger) LogManager.getLogger(QueryJson.class);
    private final Appender appender =
            WriterAppender.newBuilder().setName("test").setTarget(log).build();

    @BeforeEach
    void listen() {
        appender.start();
        logger.addAppender(appender);
    }

    @AfterEach
    void stopListening() {
        logger.removeAppender(appender);
    }

    @ParameterizedTest
    @CsvSource({"alert, alerts", "Bound, bound", "flor, floor", "revisoin, revision", "expr, expression", "ID, id"})
    void aSlipIsSkippedWithAWarningThatNamesBothKeys(String written, String known) {
        assertThat(read("'bound': 1, '" + written + "': 2")).isEqualTo(read("'bound': 1"));
        assertThat(log.toString().lines())
                .singleElement()
                .asString()
                .contains("'q'", "'" + written + "'", "'" + known + "'");
    }

    @Test
    void aSlipInAnAlertIsLoggedEvenIfItMakesTheQueryInvalid() {
        assertThatThrownBy(() -> read("'bound': 1, 'alerts': [{'name': 'a', 'bellow': 1}]"))
                .hasMessageContaining("one threshold");
        assertThat(log.toString()).contains("'bellow'", "'below'");
    }

    @Test
    void unrelatedFieldsAreSkippedInSilence() {
        Query query = read("'bound': 1, 'owner': 1, 'ip': 1, 'version': 1, 'precision': 1, 'ts': 1,"
                + " 'alerts': [{'name': 'a', 'below': 1, 'time': 1, 'note': 1}]");

        assertThat(query.alerts()).hasSize(1);
        assertThat(log.toString()).isEmpty();
    }

    private static Query read(String fields) {
        return QueryJson.read(
                "q", ("{'expression': 'x', " + fields + "}").replace('\'', '"').getBytes(UTF_8), Vocabulary.NONE);
    }
}
