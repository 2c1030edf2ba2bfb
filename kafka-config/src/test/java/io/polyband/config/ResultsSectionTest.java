package io.polyband.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.input.BadInputException;
import io.polyband.query.Query;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsSectionTest {
    private static Config parse(String yaml) {
        return ConfigFile.parse("queries: []\n" + yaml, List.of());
    }

    @Test
    void readsAWebhookAndShowsNeitherItsAddressNorItsHeaders() {
        Config config = parse("""
                results: {latest: true}
                alerts:
                  webhook: {url: "https://hooks.example/s3cret", headers: {Authorization: "Bearer s3cret\\n"}, format: slack}
                """);

        assertThat(config.results().latest()).isTrue();
        assertThat(config.results().webhook())
                .isEqualTo(new ResultSettings.Webhook(
                        URI.create("https://hooks.example/s3cret"),
                        Map.of("Authorization", "Bearer s3cret"),
                        ResultSettings.Webhook.Format.SLACK,
                        Duration.ofSeconds(10)));
        assertThat(config.toString()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {url: "hooks.example/s3cret"}                                  | starts with http
            {url: "https://me:s3cret@hooks.example/"}                      | in a header
            {url: "https://hooks.example/a s3cret"}                        | starts with http
            {url: "https://hooks.example/", headers: {Host: s3cret}}       | cannot be set
            {url: "https://hooks.example/", headers: {A: "s3cret\\r\\nB: c"}} | cannot be set
            {url: "https://hooks.example/", headers: {A:s3cret}}           | a space after the colon
            {headers: {A: s3cret}}                                         | url
            """)
    void aBadWebhookIsRefusedWithoutItsSecrets(String webhook, String cause) {
        assertThatThrownBy(() -> parse("alerts: {webhook: " + webhook + "}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .satisfies(error -> assertThat(Utils.stackTrace(error)).doesNotContain("s3cret"));
    }

    @Test
    void anAlertsHoldSurvivesTheQueriesTopic() {
        Query query = ConfigFile.parse(
                        "queries: [{id: q, expression: x, bound: 1, alerts: [{name: a, above: 1, for: 90s}]}]",
                        List.of())
                .queries()
                .get(0);

        assertThat(query.alerts().get(0).holdMs()).isEqualTo(90_000);
        assertThat(QueryJson.read("q", QueryJson.write(query), Vocabulary.NONE).alerts())
                .isEqualTo(query.alerts());
    }
}
