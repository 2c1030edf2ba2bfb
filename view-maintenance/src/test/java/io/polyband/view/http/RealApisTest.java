package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Client;
import io.polyband.view.lookup.LoopbackServer;
import io.polyband.view.lookup.Reply;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What services ask of a client beyond a plain GET. */
class RealApisTest {
    private static final String BODY = "{\"n\": 1, \"at\": \"2025-01-06T09:00:00Z\"}";
    private static final Map<String, Value> FIELDS = Map.of("n", Value.of(1));
    private static final JsonLayout PLAIN = new JsonLayout(Map.of("n", "/n"), null, List.of(), null);
    private static final String LONG_AGO = "Mon, 06 Jan 2025 09:00:00 GMT";

    private final LoopbackServer server = new LoopbackServer();
    private final LoopbackServer issuer = new LoopbackServer();
    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private volatile String valid = "t1";
    private Client client;

    @AfterEach
    void stop() {
        Optional.ofNullable(client).ifPresent(Client::close);
        server.close();
        issuer.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"id": "{key}"}       | a"},{"b | {"id": "a\\"},{\\"b"}
            {"id": "user-{key}"}  | $1\\     | {"id": "user-$1\\\\"}
            {"id": {key}}         | 17      | {"id": 17}
            {"id": {key}}         | true    | {"id": "true"}
            {"ids": "{keys}"}     | a 7     | {"ids": ["a","7"]}
            {"ids": [ "{keys}" ]} | a,b 7   | {"ids": ["a,b","7"]}
            {"ids": [{keys}]}     | a 7     | {"ids": ["a",7]}
            {"q": "id:{keys}"}    | a 7     | {"q": "id:a,7"}
            """)
    void aKeyStaysDataInTheBodyOfAPost(String template, String keys, String sent) {
        server.handle(exchange -> {
            bodies.add(exchange.getRequestMethod() + " "
                    + exchange.getRequestHeaders().getFirst("Content-Type") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            LoopbackServer.respond(exchange, 200, BODY);
        });
        JsonLayout.Batch batch = template.contains("{keys}") ? Client.batch(2, "", null) : null;
        start(new HttpEndpoint(
                server.url(), template, Map.of(), null, new JsonLayout(PLAIN.fields(), batch, List.of(), null), null));

        client.round(2, Client.PATIENT, keys.split(" ", -1));

        assertThat(bodies).containsExactly("POST application/json " + sent);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{user(id: \\\"{key}\\\") {n}}", "{user(id: {key}) {n}}", "select n from t where id = '{key}'"})
    void aKeyCannotChangeAQueryInTheBody(String query) {
        server.answer(200, BODY);
        start(new HttpEndpoint(server.url(), "{\"query\": \"" + query + "\"}", Map.of(), null, PLAIN, null));

        assertThat(List.of("a\"", "1) {secret}", "x' or '1'='1"))
                .allSatisfy(key -> assertThat(client.failure(key)).contains("could change the query"));
        assertThat(server.requests()).isEmpty();
        assertThat(client.ask("åse.b@x-1")).isInstanceOf(Reply.Found.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Failed   | {"errors": [{"message": "getaddrinfo ENOTFOUND users-db"}]}
        Failed   | {"errors": [{"message": "PersistedQueryNotFound"}], "data": null}
        Failed   | {"data": null, "error": "upstream timeout"}
        Failed   | {"data": null, "success": false}
        Failed   | {"data": [{"n": 1, "plan": null}], "errors": [{"message": "timeout"}]}
        NotFound | {"data": null, "errors": [{"type": "NOT_FOUND"}]}
        NotFound | {"data": []}
        Found    | {"data": [{"n": 1, "plan": null}], "errors": [], "error": null}
        """)
    void anErrorIsNeitherAnAbsenceNorANull(String kind, String body) {
        server.answer(200, body);
        start(new JsonLayout(Map.of("n", "/data/0/n", "tier", "/data/0/plan/tier"), null, List.of(), null));

        assertThat(client.ask("a").getClass().getSimpleName()).isEqualTo(kind);
    }

    @Test
    void aTokenThatIsStillValidOutlivesAFailedRenewal() {
        startWithOAuth(", \"expires_in\": 10");
        client.ask("a");
        issuer.answer(503, "");

        await().atMost(Client.PATIENT)
                .until(() -> client.ask("a") != null && issuer.requests().size() == 2);
        assertThat(client.replies.get("a")).isInstanceOf(Reply.Found.class);
    }

    @Test
    void aPreloadMayBePagedInItsBodyAndLeavesOutWhatItHasOnlyInPart() throws InterruptedException {
        server.handle(exchange -> LoopbackServer.respond(
                exchange,
                200,
                exchange.getRequestURI().getQuery() == null
                        ? "{\"d\": {\"a\": {\"n\": 1, \"m\": 2}, \"b\": {\"m\": 2}}, \"more\": \"?2\"}"
                        : "{\"d\": {\"c\": {\"n\": 1, \"m\": null}}}"));
        JsonLayout layout = new JsonLayout(Map.of("n", "/n", "m", "/m"), null, List.of(), null);
        start(new HttpEndpoint(
                server.url() + "/{key}",
                null,
                Map.of(),
                null,
                layout,
                new HttpEndpoint.Preload(server.url() + "/all", new JsonLayout.Records("/d", null, "/more"))));

        assertThat(client.preload()).isEmpty();
        assertThat(client.replies).containsOnlyKeys("a", "c");
    }

    @Test
    void aBodyThatIsNotJsonIsRefused() {
        assertThatThrownBy(() -> new HttpEndpoint(server.url(), "id={key}&k=s3cret", Map.of(), null, PLAIN, null))
                .hasMessageContaining("not JSON")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void oneTokenServesAllRequestsAndIsReplacedWhenItIsRevoked() {
        startWithOAuth("");
        assertThat(client.round(20, Client.PATIENT, "a", "b", "c", "d").failed())
                .isZero();
        assertThat(bodies).containsExactly("grant_type=client_credentials&scope=read+write");
        assertThat(issuer.requests().get(0).headers().getFirst("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("me:s3cret%3A".getBytes(UTF_8)));

        valid = "t2";

        assertThat(client.round(20, Client.PATIENT, "a", "b", "c", "d").failed())
                .isZero();
        assertThat(issuer.requests()).hasSize(2);
    }

    @Test
    void aTokenIsReplacedBeforeItExpires() {
        startWithOAuth(", \"expires_in\": \"1\"");

        await().until(() ->
                client.ask("a") instanceof Reply.Found && issuer.requests().size() == 2);
    }

    @Test
    void aRefusedClientIsNamedButNotShown() {
        startWithOAuth("");
        issuer.answer(401, "{\"error\": \"invalid_client\", \"error_description\": \"s3cret\"}");

        assertThat(client.failure("a")).isEqualTo("token-url answered HTTP 401 (invalid_client)");
        assertThat(server.requests()).isEmpty();
    }

    @Test
    void aTokenFileIsReadAgain() {
        demandToken();
        start(new HttpEndpoint(
                server.url() + "/{key}", null, Map.of(), new Credentials.TokenFile(() -> valid + "\r\n"), PLAIN, null));
        assertThat(client.ask("a")).isInstanceOf(Reply.Found.class);

        valid = "t2";

        assertThat(client.ask("a")).isInstanceOf(Reply.Found.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"ETag | W/\"1\" | If-None-Match", "Last-Modified | " + LONG_AGO + " | If-Modified-Since"})
    void aKnownRecordIsAskedForOnlyIfItHasChanged(String header, String value, String condition) {
        server.handle(exchange -> {
            boolean same = value.equals(exchange.getRequestHeaders().getFirst(condition));
            LoopbackServer.respond(exchange, same ? 304 : 200, same ? "" : BODY, header, value);
        });
        start(PLAIN);

        assertThat(client.ask("a")).isEqualTo(client.ask("a")).isInstanceOf(Reply.Found.class);
        assertThat(server.requests())
                .extracting(seen -> seen.headers().getFirst(condition))
                .containsExactly(null, value);
    }

    @Test
    void aDateFromTheSecondOfTheResponseIsNotReliedOn() {
        String soon = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(5));
        server.answer(200, BODY, "Last-Modified", soon);
        start(PLAIN);

        assertThat(client.ask("a")).isEqualTo(new Reply.Found(FIELDS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/at", "at", "X-Changed", "X-Seconds", "X-Offset"})
    void theChangeTimeComesFromAFieldOrAHeader(String place) {
        server.answer(
                200,
                BODY,
                "X-Changed",
                LONG_AGO,
                "X-Seconds",
                "1736154000",
                "X-Offset",
                "2025-01-06 10:00:00.000+0100");
        start(new JsonLayout(PLAIN.fields(), null, List.of(), place));

        assertThat(client.ask("a"))
                .isEqualTo(new Reply.Found(FIELDS, Reply.Version.of(OptionalLong.of(1_736_154_000_000L))));
    }

    @Test
    void theSignsOfNoSuchKeyCanBeSet() {
        start(new JsonLayout(PLAIN.fields(), null, List.of("400", "/gone"), null));
        assertThat(client.failure("a")).contains("404");
        server.answer(400, "");
        assertThat(client.ask("a")).isEqualTo(new Reply.NotFound());
        server.answer(200, "{\"n\": 0, \"gone\": true}");
        assertThat(client.ask("a")).isEqualTo(new Reply.NotFound());
        server.answer(200, "{\"n\": 1, \"gone\": false}");
        assertThat(client.ask("a")).isEqualTo(new Reply.Found(FIELDS));
    }

    @Test
    void aPreloadFollowsItsPagesAndEndsWhenTheyLeadInACircle() throws InterruptedException {
        server.handle(exchange -> {
            String page = exchange.getRequestURI().getQuery();
            LoopbackServer.respond(
                    exchange,
                    200,
                    "{\"data\": [{\"id\": \"" + page + "\", \"n\": 1}]}",
                    "Link",
                    "<?" + (page.equals("a") ? "b" : "a") + ">; rel=next");
        });
        start(new HttpEndpoint(
                server.url() + "/{key}",
                null,
                Map.of(),
                null,
                PLAIN,
                new HttpEndpoint.Preload(server.url() + "/all?a", new JsonLayout.Records("/data", "/id", null))));

        assertThat(client.preload()).isEmpty();
        assertThat(client.replies).isEqualTo(Map.of("a", new Reply.Found(FIELDS), "b", new Reply.Found(FIELDS)));

        server.answer(503, "");
        assertThat(client.preload()).contains("the service answered HTTP 503");
    }

    private void startWithOAuth(String moreMembers) {
        demandToken();
        issuer.handle(exchange -> {
            bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            LoopbackServer.respond(exchange, 200, "{\"access_token\": \"" + valid + "\"" + moreMembers + "}");
        });
        Credentials oauth = new Credentials.OAuth(issuer.url(), "me", "s3cret:", Map.of("scope", "read write"), false);
        start(new HttpEndpoint(server.url() + "/{key}", null, Map.of(), oauth, PLAIN, null));
    }

    private void demandToken() {
        server.handle(exchange -> LoopbackServer.respond(
                exchange,
                ("Bearer " + valid).equals(exchange.getRequestHeaders().getFirst("Authorization")) ? 200 : 401,
                BODY));
    }

    private void start(JsonLayout layout) {
        start(new HttpEndpoint(server.url() + "/{key}", null, Map.of(), null, layout, null));
    }

    private void start(HttpEndpoint endpoint) {
        client = new Client(new HttpService(endpoint, Client.PATIENT, 4));
    }
}
