package io.polyband.it.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.gateway.Gateway;
import io.polyband.definition.Definition;
import io.polyband.definition.Definitions;
import io.polyband.feed.RecipeRecord;
import io.polyband.filter.Tick;
import io.polyband.it.Command;
import io.polyband.it.Programs;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateway's HTTP side on a real broker. The tests write the bands themselves. */
class HttpGatewayTest {
    private static final String SECRET = "a-secret-of-some-length";

    @TempDir
    Path folder;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Site site;

    @BeforeEach
    void start() throws IOException {
        site = new Site(folder, "queries: []");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void aPostIsInKafkaWhenItIsAnsweredAndTheReplyHasTheDevicesOwnBandsOnce() throws Exception {
        try (Gateway gateway = site.gateway()) {
            assertThat(post(gateway, "a", "{'ts':5,'for':900,'x':[1,0.5],'y':2}")
                            .statusCode())
                    .isEqualTo(200);
            assertThat(site.ticks()).containsExactlyInAnyOrder(new Tick("a.x", 5, 1, 0.5, 900), new Tick("a.y", 5, 2));

            site.sendBand("ab.x", 9);
            site.sendBand("a.x", 0.1234);
            Site.until(() -> post(gateway, "a", "{'y':2}").body().contains("bands"));
            HttpResponse<String> reply = post(gateway, "a", "{'y':2}");

            assertThat(reply.body()).isEqualTo("{\"bands\":{\"x\":[0.1234]},\"formulas\":{}}");
            String tag = reply.headers().firstValue("Polyband-Tag").orElseThrow();
            assertThat(post(gateway, "a?have=" + tag, "{'y':2}").statusCode()).isEqualTo(204);
            assertThat(post(gateway, "a", "{'y':2}", "Origin", "https://example.org")
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    @Test
    void aTokenSpeaksForOneDeviceUntilItIsRevoked() throws Exception {
        String token = "Bearer " + tokenOf("a");
        try (Gateway gateway =
                site.gateway("http.secret=[the-secret-that-follows, " + SECRET + "]", "http.revoked=[c]")) {
            assertThat(List.of(
                            post(gateway, "a", "{'x':1}"),
                            post(gateway, "b", "{'x':1}", "Authorization", token),
                            post(gateway, "a.b", "{'x':1}", "Authorization", token),
                            post(gateway, "c", "{'x':1}", "Authorization", "Bearer " + tokenOf("c"))))
                    .allMatch(reply -> reply.statusCode() == 401);
            assertThat(post(gateway, "a", "{'b.x':1}", "Authorization", token).statusCode())
                    .isEqualTo(200);

            assertThat(site.ticks()).extracting(Tick::item).containsExactly("a.b.x");
        }
    }

    @Test
    void whatIsPastALimitIsRefusedByNameAndMakesTheDevicesItemsStale() throws Exception {
        try (Gateway gateway = site.gateway(
                "limits.message-bytes=2000", "limits.channels=2", "limits.devices=1", "limits.values-per-second=1")) {
            post(gateway, "a", "{'x':1}");

            assertRefused(post(gateway, "a", "{'x':1}" + " ".repeat(500_000)), 413, "message-bytes");
            assertThat(site.ticksOf("a.x")).extracting(Tick::isGone).containsExactly(false, true);
            assertRefused(post(gateway, "a", "{'y':1,'z':1}"), 413, "limits.channels");
            assertRefused(post(gateway, "b", "{'x':1}"), 413, "limits.devices");
            assertRefused(post(gateway, "a", "{'x':"), 400, "not valid JSON");
            assertRefused(post(gateway, "a.b", "{'x':1}"), 400, "a device's name");
            assertThat(post(gateway, "a", "{'x':1}".repeat(250)).statusCode()).isEqualTo(200);
            assertRefused(post(gateway, "a", "{'x':1}"), 429, "values-per-second");
        }
    }

    @Test
    void aValueFromFormulasThatTheJobHasReplacedIsNotTaken() throws Exception {
        try (Gateway gateway = site.gateway()) {
            String first = define(gateway, "2 * `{d}.x`");
            post(gateway, "a", "{'ts':5,'for':900,'rev':'" + first + "','w':[2,0]}");

            String second = define(gateway, "3 * `{d}.x`");
            Site.until(() -> site.ticksOf("a.w").size() == 2);
            post(gateway, "a", "{'ts':6,'for':900,'rev':'" + first + "','w':[2,0]}");
            post(gateway, "a", "{'ts':7,'for':900,'rev':'" + second + "','w':[3,0]}");

            assertThat(site.ticksOf("a.w")).extracting(Tick::value).containsExactly(2.0, Double.NaN, Double.NaN, 3.0);
        }
    }

    @Test
    void formulasThatChangedWhileNoGatewayRanMakeTheirItemsStaleAtTheNextStart() throws Exception {
        try (Gateway gateway = site.gateway()) {
            post(gateway, "a", "{'ts':5,'for':900,'rev':'" + define(gateway, "2 * `{d}.x`") + "','w':[2,0]}");
        }
        site.gateway().close();
        assertThat(site.ticksOf("a.w")).hasSize(1);

        sendFormula("3 * `{d}.x`");
        site.gateway().close();

        assertThat(site.ticksOf("a.w")).extracting(Tick::isGone).containsExactly(false, true);
    }

    @Test
    void bothPublishersSpeakHttpsWithTokens() throws Exception {
        Programs.certify(folder);
        Path own = folder.resolve("own.pem");
        try (Gateway gateway = site.gateway("http.secret=" + SECRET, "http.certificate=own.pem", "http.key=own.key")) {
            String url = gateway.address().orElseThrow();
            site.sendBand("java.x", 5);
            site.sendBand("python.x", 5);
            try (Publisher java = Publisher.toGateway(url, site.job(), "java")
                            .token(tokenOf("java"))
                            .trust(own)
                            .start();
                    PythonDevice python = new PythonDevice(
                            "ssl",
                            "'%s', '%s', 'python', token='%s', tls=ssl.create_default_context(cafile='%s')"
                                    .formatted(url, site.job(), tokenOf("python"), own))) {
                Site.until(() -> {
                    java.publish("x", Math.random());
                    python.publish(Map.of("x", Math.random()));
                    return site.ticks().stream()
                                    .filter(tick -> tick.band() == 5)
                                    .map(Tick::item)
                                    .distinct()
                                    .count()
                            == 2;
                });
            }
            assertThat(site.ticksOf("java.x"))
                    .last()
                    .extracting(Tick::validForMs)
                    .isEqualTo(1L);
        }
    }

    /** Gives the job one formula, and returns its revision once the gateway has it. */
    private String define(Gateway gateway, String expression) {
        RecipeRecord record = sendFormula(expression);
        Site.until(
                () -> post(gateway, "a", "{'x':1}").body().contains("\"$x\",\"*\"]},\"rev\":\"" + record.revision()));
        return record.revision();
    }

    private RecipeRecord sendFormula(String expression) {
        RecipeRecord record =
                new RecipeRecord(new Definitions(List.of(Definition.of("{d}.w", expression, true))).recipes(), 0);
        site.topics.sendRaw(Topic.SOURCE_FORMULAS, RecipeRecord.KEY, record.toJson());
        site.topics.flush();
        return record;
    }

    private String tokenOf(String device) {
        return Command.run("gateway", site.file, "--token", device, "--set", "gateway.http.secret=" + SECRET)
                .out()
                .strip();
    }

    private static void assertRefused(HttpResponse<String> reply, int status, String reason) {
        assertThat(reply.body()).contains(reason);
        assertThat(reply.statusCode()).isEqualTo(status);
    }

    private HttpResponse<String> post(Gateway gateway, String device, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(gateway.address().orElseThrow() + "/" + site.job() + "/" + device))
                .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        return client.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
