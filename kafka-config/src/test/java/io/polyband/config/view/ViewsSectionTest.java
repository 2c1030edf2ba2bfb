package io.polyband.config.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.polyband.config.ConfigFile;
import io.polyband.config.topic.FieldPath;
import io.polyband.config.topic.TopicRules;
import io.polyband.input.BadInputException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsSectionTest {
    private static final String FULL = """
            views:
              - id: influencers
                events: {topic: mentions, key: /user, ts: /ts}
                window: {size: 60m, slide: 15m}
                lookup:
                  http: {url: "https://api.example.com/users/{key}?k=s3cret", headers: {Authorization: "Bearer s3cret"}}
                  fields: {followers: /public_metrics/followers_count}
                  rate-limit: 450/15m
                where: count > 1000 and followers > 10000
                budget: 300
                deadline: 5s
                accuracy: 75%
                policy: wbm
                emit: events
                publish: {"{key}.followers": followers}
            """;

    @Test
    void readsEveryKeyAndShowsNoSecret() {
        ViewSettings view = read(FULL);

        assertThat(view.events())
                .isEqualTo(new EventSettings(
                        "mentions", TopicRules.DEFAULT, FieldPath.parse("/user"), FieldPath.parse("/ts"), null, null));
        assertThat(view.lookup().rateLimit()).isEqualTo(new LookupSettings.RateLimit(450, Duration.ofMinutes(15)));
        assertThat(view.upkeep())
                .isEqualTo(new ViewSettings.Upkeep(
                        ViewSettings.PolicyName.WBM, 300, Duration.ofSeconds(5), 0.75, 100_000));
        assertThat(view.emit()).isEqualTo(ViewSettings.Emit.EVENTS);
        assertThat(view.publish()).containsEntry("{key}.followers", "followers");
        assertThat(view.toString()).doesNotContain("s3cret");
    }

    @Test
    void aViewForReplayNeedsOnlyAnIdAndAWindow() {
        ViewSettings view = read("views: [{id: a, window: {size: 4m}}]");

        assertThat(view.window().slide()).isEqualTo(Duration.ofMinutes(4));
        assertThat(view.upkeep().policy()).isEqualTo(ViewSettings.PolicyName.IMPACT);
    }

    @Test
    void readsAViewForARealApi() {
        ViewSettings view = read("""
        views:
          - id: orders
            on-miss: {wait: 2s}
            preload: https://api.example.com/all?k=s3cret
            output: {topic: rich, merge: true}
            lookup:
              http:
                url: https://api.example.com/search
                body: {ids: "{keys}", limit: 50, zip: "007", pin: s3cret, deep: {x: null}}
                auth: {token-url: "https://id.example.com/", client-id: me, client-secret: s3cret, scope: [a, b]}
                batch: {size: 50, records: /data, key: /id}
              fields: {tier: /tier, updated: /meta/at}
              changed-at: updated
              rate-limit: 10/s
        """);

        LookupSettings.Http http = (LookupSettings.Http) view.lookup().backend();
        assertThat(http.body())
                .isEqualTo(
                        "{\"ids\":\"{keys}\",\"limit\":50,\"zip\":\"007\",\"pin\":\"s3cret\",\"deep\":{\"x\":null}}");
        assertThat(((LookupSettings.OAuth) http.auth()).parameters()).containsEntry("scope", "a b");
        assertThat(view.lookup().changedAt()).isEqualTo("/meta/at");
        assertThat(view.preload().records()).isEqualTo("/data");
        assertThat(view.emit()).isEqualTo(ViewSettings.Emit.EVENTS);
        assertThat(view.upkeep().budget()).isEqualTo(10 * 60 * 50);
        assertThat(view.toString() + http.auth()).doesNotContain("s3cret");
    }

    @Test
    void aRateMayLeaveOutTheSpansNumber() {
        assertThat(read(FULL.replace("450/15m", "10/s")).lookup().rateLimit().span())
                .isEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            budget: 300        | budgte: 300    | :10: views[0]: unknown key 'budgte'; the nearest known key is 'budget'
            75%                | 75             | such as 75% or 0.75
            450/15m            | 450            | such as 450/15m
            slide: 15m         | slide: 2h      | the slide is longer than the size
            policy: wbm        | policy: fifo   | expected one of impact, wbm, lru, random
            {followers: /pub   | {count: /pub   | 'count' is the key's number of events
            ": followers}      | ": fans}       | 'fans' is not one of the fields
            emit: events       | on-miss: {}    | 'wait' is missing
            ~, headers~        | ~, method: get, body: {}, headers~ | a GET has no body
            ~, headers~        | ~, auth: {token-file: t}, headers~ | leave that out of 'headers'
            ~, headers~        | ~, not-found: 500, headers~        | such as 404
            rate-limit: 450/15m | jdbc: {}      | either 'http' or 'jdbc'
            """)
    void namesTheMistake(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(FULL.replace(right, wrong)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aKeyIsNeverWrittenIntoSql() {
        assertThatThrownBy(() -> read("""
                views:
                  - id: a
                    window: {size: 1m}
                    lookup: {jdbc: {url: "jdbc:postgresql://db/x", query: "select a from t where id = '{key}'"}}
                """)).hasMessageContaining("write ? where the key goes");
    }

    private static ViewSettings read(String yaml) {
        return ConfigFile.parse(yaml, List.of()).views().get(0);
    }
}
