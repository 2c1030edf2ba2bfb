package io.polyband.job.alert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.config.ResultSettings;
import io.polyband.input.Excerpt;
import io.polyband.record.AlertJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A change of an alert in the form that a receiver expects. Users' text is only ever a JSON string that the receiver shows as it is. */
final class WebhookBody {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    /** Slack refuses a section of more than 3,000 characters. */
    private static final int LONGEST_SLACK_TEXT = 2_900;

    /** Alertmanager ends an alert that is not sent again, unless it has an end of its own. */
    private static final Duration UNTIL_FURTHER_NOTICE = Duration.ofDays(3_650);

    /** An end must be in Alertmanager's past, whose clock may be behind, and after the start of the alert that it ends. */
    private static final Duration SKEW = Duration.ofSeconds(30);

    private WebhookBody() {}

    static JsonNode of(ResultSettings.Webhook.Format format, String job, JsonNode change, Instant now) {
        return switch (format) {
            case JSON -> change;
            case SLACK -> forSlack(job + " · " + AlertJson.describe(change));
            case ALERTMANAGER -> forAlertmanager(job, change, now);
        };
    }

    /** The block is plain text. The text beside it, for notifications, has Slack's three control characters escaped. */
    private static JsonNode forSlack(String sentence) {
        String text = Excerpt.of(sentence, LONGEST_SLACK_TEXT);
        ObjectNode body = JSON.objectNode()
                .put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .put("mrkdwn", false)
                .put("parse", "none")
                .put("unfurl_links", false);
        body.putArray("blocks")
                .addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", "plain_text")
                .put("text", text)
                .put("emoji", false);
        return body;
    }

    /** One alert fires from {@code yes} until {@code no}, so doubt never ends a page. Another fires while the verdict is uncertain. */
    private static JsonNode forAlertmanager(String job, JsonNode change, Instant now) {
        String verdict = AlertJson.isEnd(change) ? "no" : change.path("verdict").asText();
        ArrayNode alerts = JSON.arrayNode();
        for (String kind : verdict.equals("uncertain") ? List.of("uncertain") : List.of("yes", "uncertain")) {
            ObjectNode alert = alerts.addObject();
            alert.putObject("labels")
                    .put("alertname", change.path("alert").asText())
                    .put("job", job)
                    .put("query", change.path("query").asText())
                    .put("verdict", kind);
            alert.putObject("annotations")
                    .put("summary", AlertJson.describe(change))
                    .put("id", change.path("id").asText());
            alert.put("startsAt", now.minus(SKEW.multipliedBy(2)).toString())
                    .put(
                            "endsAt",
                            (kind.equals(verdict) ? now.plus(UNTIL_FURTHER_NOTICE) : now.minus(SKEW)).toString());
        }
        return alerts;
    }
}
