package io.polyband.it.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.polyband.view.http.HttpService;
import io.polyband.view.lookup.Client;
import io.polyband.view.lookup.LocalPostgres;
import io.polyband.view.lookup.LoopbackServer;
import io.polyband.view.lookup.Reply;
import java.io.IOException;
import java.io.StringWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Views that enrich events, in the real job at parallelism 2. */
class EventsTest {
    private static final long MINUTE = 60_000;
    private static final long START = 1_700_000_040_000L;

    @Test
    void oneOffEventsGoOutEnrichedAsFarAsTheBudgetAllowsAndTheClosingRecordSaysWhatWentOut() {
        String window = "window: {size: 1m}, budget: 80";
        try (LoopbackServer all = echoing();
                LoopbackServer limited = echoing();
                LoopbackServer plain = echoing();
                ViewJob job = new ViewJob(
                        "events-once",
                        "views:\n"
                                + view("all", "once", all, "on-miss: {wait: 1m}", "")
                                + view(
                                        "limited",
                                        "once",
                                        limited,
                                        "on-miss: {wait: 1m}, " + window,
                                        ", rate-limit: 20/300ms")
                                + view("plain", "once", plain, "emit: events, " + window, ""))) {
            IntStream.range(0, 105).forEach(order -> job.mention(START + order, "o" + order));
            IntStream.range(0, 20).forEach(turn -> job.mention(START + MINUTE + turn, "again"));
            job.start();

            assertThat(job.awaitEvents("all", 125))
                    .allSatisfy(event -> assertThat(event.at("/fields/name")).isEqualTo(event.get("key")))
                    .filteredOn(event -> event.get("key").asText().equals("again"))
                    .extracting(event -> event.get("ts").longValue())
                    .hasSize(20)
                    .isSorted();
            assertThat(figures(job.awaitEnd("all", START + MINUTE))).containsExactly(105, 0, 105);
            assertThat(all.requests()).hasSize(106);

            JsonNode end = job.awaitEnd("limited", START + MINUTE);
            assertThat(figures(end)).containsExactly(105, 25, 80);
            assertThat(end.get("reason").asText()).contains("budget");
            assertThat(job.awaitEvents("limited", 125))
                    .filteredOn(event -> event.get("fields").isNull())
                    .hasSize(25)
                    .allSatisfy(
                            event -> assertThat(event.get("reason").asText()).contains("budget"));
            assertThat(limited.requests()).hasSize(81);
            assertThat(limited.mostIn(Duration.ofMillis(300))).isLessThanOrEqualTo(20);

            JsonNode unwaited = job.awaitEnd("plain", START + MINUTE);
            assertThat(unwaited.get("missing").longValue())
                    .isEqualTo(job.awaitEvents("plain", 125).stream()
                            .filter(event -> event.get("fields").isNull()
                                    && event.get("ts").longValue() < START + MINUTE)
                            .count());
            assertThat(unwaited.get("estimatedAccuracy").doubleValue())
                    .isLessThanOrEqualTo(1 - unwaited.get("missing").doubleValue() / 105 + 1e-4);
            assertThat(unwaited.get("reason").asText()).contains("on-miss");
        }
    }

    @Test
    void whenTheServiceHangsEventsGoOutAfterTheirWaitOrOutliveACrash() {
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = new ViewJob(
                        "events-hang",
                        "kafka: {delivery: exactly-once}\nviews:\n"
                                + view("hasty", "hang-events", server, "on-miss: {wait: 500ms}", "")
                                + view("patient", "hang-events", server, "on-miss: {wait: 1h}", ""))) {
            server.handle(exchange -> {});
            job.start();
            IntStream.range(0, 40).forEach(turn -> job.mention(START + turn, "u" + turn % 20));

            // Under exactly-once, a record that can be read has been through a checkpoint.
            assertThat(job.awaitEvents("hasty", 40))
                    .allSatisfy(
                            event -> assertThat(event.get("reason").asText()).contains("wait"));
            assertThat(job.enriched("event", "patient")).isEmpty();
            job.cancel();
            server.handle(EventsTest::echo);
            job.start("flink.parallelism.default=3");

            assertThat(job.awaitEvents("patient", 40))
                    .hasSize(40)
                    .allSatisfy(event -> assertThat(event.at("/fields/name")).isEqualTo(event.get("key")));
            assertThat(job.enriched("event", "hasty")).hasSize(40);
        }
    }

    @Test
    void aPreloadedViewMergesIntoItsOwnTopicAndFetchesAgainWhenItsQueryChanges() throws IOException, SQLException {
        try (LocalPostgres database = new LocalPostgres();
                ViewJob job = new ViewJob(
                        "events-merge", """
                        views:
                          - id: users
                            events: {topic: merge-mentions, key: /user, ts: /ts}
                            window: {size: 1h}
                            budget: 0
                            preload: select name, tier from users
                            output: {topic: merge-rich, merge: true}
                            lookup: {jdbc: {url: "%s", user: %s, password: %s, query: "select tier from users where name = ?"}}
                        """.formatted(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD))) {
            database.execute(
                    "create table users as select 'u' || n as name, n as tier from generate_series(1, 3000) n");
            Stream.of("u2999", "stranger").forEach(user -> job.mention(1, user));
            job.start();
            assertThat(job.awaitRecords("merge-rich", 2))
                    .map(record -> new String(record.value(), UTF_8))
                    .containsExactlyInAnyOrder(
                            "{\"user\":\"u2999\",\"ts\":1,\"tier\":2999}", "{\"user\":\"stranger\",\"ts\":1}");

            job.stopWithSavepoint();
            database.execute("delete from users where tier > 1; update users set tier = -1");
            Stream.of("u1", "u2999").forEach(user -> job.mention(2, user));
            job.start("views.users.lookup.jdbc.query=select tier from users where ? = name");

            assertThat(job.awaitRecords("merge-rich", 4))
                    .map(record -> new String(record.value(), UTF_8))
                    .contains("{\"user\":\"u1\",\"ts\":2,\"tier\":-1}", "{\"user\":\"u2999\",\"ts\":2}");
        }
    }

    /** There are more events than may wait, and they take the service far longer than their wait. */
    @Test
    @Tag("slow")
    void aBacklogIsReadOnlyAsFastAsTheServiceAnswers() {
        int events = 300_000;
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = new ViewJob("events-backlog", """
                        views:
                          - id: orders
                            events: {topic: backlog-orders, key: /user, ts: /ts}
                            on-miss: {wait: 5s}
                            output: {topic: backlog-rich, merge: true}
                            lookup: {http: {url: "%s/{keys}", batch: {size: 100}}, fields: {n: /n}, rate-limit: 10/250ms}
                        """.formatted(server.url()))) {
            server.handle(exchange -> LoopbackServer.respond(
                    exchange,
                    200,
                    Stream.of(exchange.getRequestURI().getPath().substring(1).split(",", -1))
                            .map(key -> '"' + key + "\":{\"n\":1}")
                            .collect(Collectors.joining(",", "{", "}"))));
            IntStream.range(0, events)
                    .forEach(order -> job.send(
                            "backlog-orders",
                            System.currentTimeMillis() - MINUTE,
                            "o" + order / 8,
                            "{\"user\":\"o" + order / 8 + "\",\"ts\":" + (START + order) + "}"));
            job.start();

            assertThat(job.awaitRecords("backlog-rich", events))
                    .hasSize(events)
                    .filteredOn(record -> !ViewJob.parse(record.value()).has("n"))
                    .isEmpty();
        }
    }

    @Test
    void noSecretOfALookUpReachesEvenADebugLog() {
        StringWriter log = new StringWriter();
        Logger client = (Logger) LogManager.getLogger("org.apache.hc");
        WriterAppender appender =
                WriterAppender.newBuilder().setName("client").setTarget(log).build();
        appender.start();
        client.addAppender(appender);
        client.setAdditive(false);
        Configurator.setLevel("org.apache.hc", Level.TRACE);
        try (LoopbackServer server = echoing();
                Client asking = new Client(new HttpService(
                        Client.endpoint(
                                server.url() + "/{key}?k=s3cret",
                                Map.of("X-Key", "s3cret"),
                                Map.of("name", "/name"),
                                null),
                        Client.PATIENT,
                        1))) {
            assertThat(asking.ask("a")).isInstanceOf(Reply.Found.class);
            assertThat(log.toString()).contains("127.0.0.1").doesNotContain("s3cret");
        } finally {
            Configurator.setLevel("org.apache.hc", Level.WARN);
            client.removeAppender(appender);
        }
    }

    private static Stream<Integer> figures(JsonNode end) {
        return Stream.of("events", "missing", "lookups")
                .map(name -> end.get(name).intValue());
    }

    private static String view(String id, String topic, LoopbackServer server, String keys, String lookupKeys) {
        return """
                - {id: %s, events: {topic: %s, key: /user, ts: /ts}, %s,
                   lookup: {http: {url: "%s/{key}"}, fields: {name: /name}, timeout: 1h%s}}
                """.formatted(id, topic, keys, server.url(), lookupKeys);
    }

    private static LoopbackServer echoing() {
        LoopbackServer server = new LoopbackServer();
        server.handle(EventsTest::echo);
        return server;
    }

    private static void echo(HttpExchange exchange) throws IOException {
        LoopbackServer.respond(
                exchange,
                200,
                "{\"name\": \"" + exchange.getRequestURI().getPath().substring(1) + "\"}");
    }
}
