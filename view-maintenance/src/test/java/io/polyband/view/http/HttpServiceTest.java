package io.polyband.view.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.polyband.view.field.Value;
import io.polyband.view.lookup.Client;
import io.polyband.view.lookup.LoopbackServer;
import io.polyband.view.lookup.RateLimiter;
import io.polyband.view.lookup.Reply;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServiceTest {
    private static final String BODY = "{\"metrics\": {\"followers\": 12088}}";
    private static final Map<String, String> FIELDS = Map.of("followers", "/metrics/followers");
    private static final Map<String, String> HEADERS = Map.of("Authorization", "Bearer s3cret", "X-Key", "s3cret");
    private static final Reply FOUND = new Reply.Found(Map.of("followers", Value.of(12_088)));

    private final LoopbackServer server = new LoopbackServer();
    private Client client = client("/users/{key}", null, Client.PATIENT);

    @AfterEach
    void stop() {
        client.close();
        server.close();
    }

    @Test
    void readsFieldsOfEachType() {
        server.answer(
                200,
                "{\"id\": 1234567890123456789, \"name\": \"Åse\", \"ok\": true, \"city\": null, \"tags\": [1.50, {\"b\": 1, \"a\": 2}]}");
        Map<String, String> fields = Map.of(
                "absent", "/no/such", "tags", "/tags", "id", "/id", "name", "/name", "ok", "/ok", "city", "/city");
        client.close();
        client = new Client(
                new HttpService(Client.endpoint(server.url() + "/{key}", HEADERS, fields, null), Client.PATIENT, 1),
                RateLimiter.unlimited());

        assertThat(client.ask("a"))
                .isEqualTo(new Reply.Found(Map.of(
                        "id",
                        new Value.Numeric(new BigDecimal("1234567890123456789")),
                        "name",
                        new Value.Text("Åse"),
                        "ok",
                        new Value.Flag(true),
                        "absent",
                        new Value.Null(),
                        "tags",
                        new Value.Json("[1.50,{\"a\":2,\"b\":1}]"),
                        "city",
                        new Value.Null())));
        assertThat(server.requests().get(0).headers().getFirst("Authorization")).isEqualTo("Bearer s3cret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../admin", "a/b?c=d#e", "@127.0.0.1:1/", "%2e%2e", "a b+c", "{key}", "x\r\nHost: y", "日本"})
    void aKeyStaysOneSegmentOfThePath(String key) {
        server.answer(200, BODY);

        assertThat(client.ask(key)).isEqualTo(FOUND);
        URI seen = server.requests().get(0).uri();
        assertThat(seen.getPath()).isEqualTo("/users/" + key);
        assertThat(seen.getRawPath()).matches("/users/[^/]+");
        assertThat(seen.getRawQuery()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "..", ""})
    void aKeyThatNoEncodingMakesSafeIsNeverSent(String key) {
        assertThat(client.failure(key)).contains("would change the url's path");
        assertThat(server.requests()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://{key}.localhost/s3cret",
                "http://localhost{key}",
                "http://localhost:{key}/s3cret",
                "file:///s3cret/{key}",
                "http://localhost/s3cret",
                "http://localhost/s3cret /{key}",
                "http://u:s3cret@localhost/{key}"
            })
    void anUnsafeOrMalformedUrlIsRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> Client.endpoint(url, Map.of(), FIELDS, null))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            500 | s3cret                            | HTTP 500
            401 | s3cret                            | check the credentials
            403 | s3cret                            | HTTP 403
            429 | s3cret                            | too many requests
            200 | {"metrics": {"followers": 1       | not valid JSON
            200 | {"metrics": {"followers": 1}} <p> | not valid JSON
            200 | ~~                                | has no field 'followers'
            200 | {"metrics": {}}                   | has no field 'followers'
            200 | {"errors": [{"message": "busy"}]} | but errors
            407 | s3cret                            | a proxy
            """)
    void aBadResponseIsAFailureWithAReason(int status, String body, String reason) {
        server.answer(status, body);

        assertThat(client.failure("a")).contains(reason).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        404 | ~~
        204 | ~~
        200 | null
        200 | {"metrics": null}
        200 | {"errors": [{"title": "Not Found Error"}]}
        """)
    void noSuchKeyIsNoFailure(int status, String body) {
        server.answer(status, body);
        assertThat(client.ask("a")).isEqualTo(new Reply.NotFound());
    }

    @Test
    void anEndlessBodyIsCutOff() {
        server.handle(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (!Thread.currentThread().isInterrupted()) {
                exchange.getResponseBody().write(new byte[65_536]);
            }
        });

        assertThat(client.failure("a")).contains("larger than 4 MB");
    }

    @Test
    void theTimeOutCoversABodyThatNeverEnds() {
        server.handle(exchange -> exchange.sendResponseHeaders(200, 100));
        client.close();
        client = client("/{key}", null, Duration.ofMillis(200));

        assertThat(client.failure("a")).contains("did not answer within 200 ms");
    }

    @Test
    void aRefusedConnectionIsAFailure() {
        server.close();

        assertThat(client.failure("a")).contains("refused");
    }

    @Test
    void aDroppedConnectionIsNotRetriedBehindTheBudgetsBack() {
        server.answer(200, BODY);
        client.ask("opens the connection");
        server.handle(exchange -> exchange.close());

        assertThat(client.failure("a")).contains("broke");
        assertThat(server.requests()).hasSize(2);
    }

    @Test
    void headersFollowARedirectOnlyWithinTheOrigin() {
        try (LoopbackServer other = new LoopbackServer()) {
            other.answer(200, BODY);
            server.handle(exchange -> {
                boolean first = exchange.getRequestURI().getPath().startsWith("/users");
                LoopbackServer.respond(exchange, 302, "", "Location", first ? "/moved" : other.url() + "/away");
            });

            assertThat(client.ask("a")).isEqualTo(FOUND);
            assertThat(server.requests().get(1).headers().getFirst("X-Key")).isEqualTo("s3cret");
            assertThat(other.requests().get(0).headers().values().toString()).doesNotContain("s3cret");
        }
    }

    @Test
    void aRedirectToABareQueryKeepsThePath() {
        server.handle(exchange -> LoopbackServer.respond(
                exchange, exchange.getRequestURI().getQuery() == null ? 302 : 200, BODY, "Location", "?v=2"));

        assertThat(client.ask("a")).isEqualTo(FOUND);
        assertThat(server.requests().get(1).uri()).hasToString("/users/a?v=2");
    }

    @Test
    void aCompressedResponseIsRead() {
        server.handle(exchange -> {
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = new GZIPOutputStream(exchange.getResponseBody())) {
                out.write(BODY.getBytes(UTF_8));
            }
        });

        assertThat(client.ask("a")).isEqualTo(FOUND);
    }

    @Test
    void aConnectionIsUsedAgainButNotOnceItHasBeenIdle() {
        List<Integer> ports = new CopyOnWriteArrayList<>();
        server.handle(exchange -> {
            ports.add(exchange.getRemoteAddress().getPort());
            LoopbackServer.respond(exchange, 200, BODY);
        });
        IntStream.range(0, 5).forEach(turn -> client.ask("a"));
        await().pollDelay(Duration.ofMillis(1500)).until(() -> client.ask("a").equals(FOUND));

        assertThat(Set.copyOf(ports.subList(0, 5))).hasSizeLessThan(5).doesNotContain(ports.get(5));
    }

    /** No such name can be resolved here, so the server stands in as the proxy. */
    @Test
    void aHostMayHaveAnUnderscoreAndTheSystemsProxyIsUsed() {
        ProxySelector usual = ProxySelector.getDefault();
        ProxySelector.setDefault(ProxySelector.of(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())));
        server.answer(200, BODY);
        try (Client proxied = new Client(new HttpService(
                Client.endpoint("http://user_service.invalid:8080/{key}", Map.of(), FIELDS, null),
                Client.PATIENT,
                1))) {
            assertThat(proxied.ask("a")).isEqualTo(FOUND);
            assertThat(server.requests().get(0).uri()).hasToString("http://user_service.invalid:8080/a");
        } finally {
            ProxySelector.setDefault(usual);
        }
    }

    @Test
    void aBatchIsFollowedThroughItsPagesAndAKeyMayComeBackInAnotherCase() {
        client.close();
        client = client("/users?ids={keys}", Client.batch(3, "", null), Client.PATIENT);
        server.handle(exchange -> {
            boolean first = !exchange.getRequestURI().getQuery().contains("page");
            LoopbackServer.respond(
                    exchange,
                    200,
                    "{\"" + (first ? "a" : "BOB") + "\": " + BODY + "}",
                    "Link",
                    first ? "</x>; rel=\"last\", <?page=2>; rel=\"next\"" : "</x>; rel=prev");
        });

        assertThat(client.round(3, Client.PATIENT, "a", "bob", "c").lookups()).isEqualTo(3);
        assertThat(client.replies).isEqualTo(Map.of("a", FOUND, "bob", FOUND, "c", new Reply.NotFound()));
        assertThat(server.requests()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 100})
    void aKeyThatSpoilsItsBatchIsSingledOutWithinTheBudget(int budget) {
        client.close();
        client = client("/{keys}", Client.batch(8, "", null), Client.PATIENT);
        server.handle(exchange -> {
            List<String> asked =
                    List.of(exchange.getRequestURI().getPath().substring(1).split(",", -1));
            LoopbackServer.respond(
                    exchange,
                    asked.contains("bad") ? 400 : 200,
                    asked.stream().map(key -> '"' + key + "\":" + BODY).collect(Collectors.joining(",", "{", "}")));
        });

        for (int round = 0; round < (budget == 8 ? 6 : 1); round++) {
            assertThat(client.round(budget, Client.PATIENT, "a", "b", "c", "bad", "d", "e", "f", "g")
                            .lookups())
                    .isLessThanOrEqualTo(budget);
        }

        assertThat(client.replies.remove("bad"))
                .isEqualTo(new Reply.Failed(Reply.Fault.KEY, "the service answered HTTP 400"));
        assertThat(client.replies.values()).hasSize(7).containsOnly(FOUND);
    }

    @Test
    void aLoopOfRedirectsEnds() {
        server.answer(307, "", "Location", "/again");

        assertThat(client.failure("a")).contains("redirected more than 3 times");
    }

    @Test
    void aBatchAsksForSeveralKeysAndMatchesTheRecordsByKey() {
        server.answer(200, "{\"data\": [{\"id\": 3}, {\"id\": 1, \"metrics\": {\"followers\": 12088}}]}");
        client.close();
        client = client("/users?ids={keys}", Client.batch(3, "/data", "/id"), Client.PATIENT);

        assertThat(client.round(5, Client.PATIENT, "1", "a&b", "3", "4", "5,6").lookups())
                .isEqualTo(4);
        assertThat(server.requests())
                .extracting(seen -> seen.uri().getRawQuery())
                .containsExactlyInAnyOrder("ids=1,a%26b,3", "ids=4");
        assertThat(client.replies).containsEntry("1", FOUND).containsEntry("4", new Reply.NotFound());
        assertThat(client.replies.get("3")).isInstanceOf(Reply.Failed.class);
        assertThat(client.replies.get("5,6")).isInstanceOf(Reply.Failed.class);
    }

    @Test
    void aBatchResponseWithoutItsRecordsIsAFailureAndNotAnAbsence() {
        client.close();
        client = client("/users?ids={keys}", Client.batch(3, "/data", null), Client.PATIENT);

        server.answer(200, "{\"data\": {\"a\": " + BODY + "}}");
        assertThat(client.ask("a")).isEqualTo(FOUND);
        server.answer(200, "{\"error\": \"busy\"}");
        assertThat(client.failure("a")).contains("no object of records at '/data'");
    }

    private Client client(String path, JsonLayout.Batch batch, Duration timeout) {
        HttpEndpoint endpoint = Client.endpoint(server.url() + path, HEADERS, FIELDS, batch);
        return new Client(new HttpService(endpoint, timeout, 4), RateLimiter.unlimited());
    }
}
