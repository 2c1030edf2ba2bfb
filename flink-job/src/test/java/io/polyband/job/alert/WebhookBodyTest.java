package io.polyband.job.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.config.ResultSettings;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class WebhookBodyTest {
    private static final JsonNode CHANGE = JsonNodeFactory.instance
            .objectNode()
            .put("id", "1")
            .put("query", "<!channel> & *co*")
            .put("alert", "<https://evil.example|low>")
            .put("verdict", "yes")
            .put("direction", "below")
            .put("threshold", 120_000)
            .put("value", 119_500.512345)
            .put("error", 303.0001);

    @Test
    void anAlertmanagerWhoseClockIsBehindStillSeesAnEndInItsPast() {
        Instant now = Instant.parse("2025-01-06T09:00:00Z");
        JsonNode firing = WebhookBody.of(ResultSettings.Webhook.Format.ALERTMANAGER, "job", CHANGE, now);
        JsonNode no = CHANGE.<ObjectNode>deepCopy().put("verdict", "no");
        JsonNode ended = WebhookBody.of(ResultSettings.Webhook.Format.ALERTMANAGER, "job", no, now);

        assertThat(Instant.parse(ended.at("/0/endsAt").asText()))
                .isBefore(now.minusSeconds(20))
                .isAfter(Instant.parse(firing.at("/0/startsAt").asText()));
    }

    @Test
    void slackGetsUsersTextAsPlainTextOnly() {
        JsonNode body = WebhookBody.of(ResultSettings.Webhook.Format.SLACK, "job", CHANGE, Instant.EPOCH);

        assertThat(body.path("text").asText()).doesNotContain("<", ">").contains("&lt;!channel&gt; &amp; *co*");
        assertThat(body.path("mrkdwn").asBoolean(true)).isFalse();
        assertThat(body.at("/blocks/0/text/type").asText()).isEqualTo("plain_text");
        assertThat(body.at("/blocks/0/text/text").asText())
                .isEqualTo("job · <!channel> & *co*: <https://evil.example|low>, below 120000: yes, at 119500.5 ± 303");
    }
}
