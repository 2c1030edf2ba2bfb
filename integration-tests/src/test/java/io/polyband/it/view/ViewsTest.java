package io.polyband.it.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.RestApi;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LocalPostgres;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Views in the real job, against a real broker, HTTP server and PostgreSQL. */
class ViewsTest {
    private static final long MINUTE = 60_000;
    private static final long START = 1_700_000_040_000L;
    private static final String BODY = "{\"followers\": 12088}";

    @Test
    void onABacklogAFlakyServerSeesNoMoreThanTheBudgetAndTheRateLimit() {
        int windows = 40;
        String keys = "budget: 4, deadline: 1m, where: count > 1, policy: ";
        try (LoopbackServer wbm = flaky();
                LoopbackServer impact = flaky();
                ViewJob job = job(
                        "view-backlog",
                        view("wbm", "backlog", wbm, "15/500ms", keys + "wbm")
                                + view("impact", "backlog", impact, "15/500ms", keys + "impact"))) {
            Random random = new Random(1);
            NavigableMap<Long, String> events = new TreeMap<>();
            for (long ts = START; ts <= START + windows * MINUTE; ts += 2000) {
                events.put(ts, "u" + ((ts - START) / MINUTE * 3 + random.nextInt(12)));
            }
            events.forEach(job::mention);
            job.start();

            Map.of("wbm", wbm, "impact", impact).forEach((view, server) -> {
                job.awaitEnd(view, START + windows * MINUTE);
                List<JsonNode> ends = job.enriched("end", view);
                assertThat(ends).hasSize(windows).allSatisfy(end -> {
                    long windowEnd = end.get("windowEnd").longValue();
                    Collection<String> inside =
                            events.subMap(windowEnd - 3 * MINUTE, windowEnd).values();
                    long candidates = inside.stream()
                            .distinct()
                            .filter(key -> Collections.frequency(inside, key) > 1)
                            .count();
                    assertThat(end.get("lookups").intValue()).isLessThanOrEqualTo(4);
                    assertThat(end.get("rows").longValue() + end.get("missing").longValue())
                            .isEqualTo(candidates);
                    assertThat(job.rows(view, windowEnd))
                            .hasSize(end.get("rows").intValue())
                            .allSatisfy(row -> assertThat(row.get("count").intValue())
                                    .isEqualTo(Collections.frequency(
                                            inside, row.get("key").asText())));
                });
                assertThat(server.requests())
                        .hasSizeGreaterThan(100)
                        .hasSize(ends.stream()
                                .mapToInt(end -> end.get("lookups").intValue())
                                .sum());
                assertThat(server.mostIn(Duration.ofMillis(500))).isLessThanOrEqualTo(15);
            });
        }
    }

    @Test
    void theViewAndItsRateLimitOutliveARestartAtAnotherParallelismAndTheLossOfACheckpoint() {
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = job("view-restart", view("v", "restart", server, "8/1h", "budget: 5, deadline: 1m"))) {
            server.answer(200, BODY);
            Stream.of("a", "b", "c", "d", "e").forEach(user -> job.mention(START, user));
            job.mention(START + MINUTE, "a");
            job.start();
            job.awaitEnd("v", START + MINUTE);
            job.stopWithSavepoint();

            Stream.of("f", "g", "h", "i", "j").forEach(user -> job.mention(START + MINUTE + 1, user));
            job.mention(START + 2 * MINUTE, "a");
            job.start("flink.parallelism.default=3", "flink.execution.checkpointing.interval=1h");
            JsonNode end = job.awaitEnd("v", START + 2 * MINUTE);

            assertThat(end.get("reason").asText()).contains("rate limit");
            assertThat(end.get("missing").intValue()).isEqualTo(2);
            assertThat(job.rows("v", START + 2 * MINUTE).subList(0, 5))
                    .extracting(row -> row.get("fetchedAt"))
                    .isEqualTo(job.rows("v", START + MINUTE).stream()
                            .map(row -> row.get("fetchedAt"))
                            .toList());
            assertThat(job.rows("v", START + 2 * MINUTE).get(0).get("count").intValue())
                    .isEqualTo(2);

            job.cancel();
            job.mention(START + 3 * MINUTE, "a");
            job.start();
            assertThat(job.awaitEnd("v", START + 3 * MINUTE).get("missing").intValue())
                    .isPositive();
            assertThat(server.requests())
                    .hasSize(8)
                    .extracting(LoopbackServer.Seen::uri)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aServiceThatHangsHoldsUpNeitherTheAnswerNorTicksNorCheckpoints() {
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = job(
                        "view-hang",
                        view("quick", "hang", server, "100/1s", "deadline: 3s")
                                // The transactional ids of this one start as the other's do.
                                + view("quick.not", "hang", server, "100/1s", "deadline: 1h")
                                + "queries: [{id: q, expression: x, bound: 1}]\nkafka: {delivery: exactly-once}\n")) {
            server.answer(200, BODY);
            job.start();
            job.mention(START, "a");
            job.mention(START + MINUTE, "b");
            job.awaitEnd("quick", START + MINUTE);
            job.awaitEnd("quick.not", START + MINUTE);

            server.handle(exchange -> {});
            job.mention(START + 2 * MINUTE, "b");
            JsonNode end = job.awaitEnd("quick", START + 2 * MINUTE);
            job.send("view-hang.ticks", "x", "{\"item\":\"x\",\"value\":7}");

            // Under exactly-once, a record that can be read has been through a checkpoint.
            job.awaitRecord(Topic.RESULTS, result -> result.path("value").intValue() == 7);
            assertThat(end.get("reason").asText()).contains("deadline");
            assertThat(end.get("missing").intValue()).isEqualTo(1);
            assertThat(job.rows("quick", START + 2 * MINUTE).get(0).get("fetchedAt"))
                    .isEqualTo(job.rows("quick", START + MINUTE).get(0).get("fetchedAt"));
            assertThat(job.enriched("end", "quick.not")).hasSize(1);

            job.stopWithSavepoint();
            job.start();
            assertThat(job.awaitEnd("quick.not", START + 2 * MINUTE).get("rows").intValue())
                    .isEqualTo(1);
        }
    }

    @Test
    void inReactiveModeAViewsRowsStayInOrderAndLiveQueriesWork() {
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = job("view-reactive", view("v", "reactive", server, "1000/1s", "deadline: 1m"))) {
            server.answer(200, BODY);
            IntStream.range(0, 200).forEach(i -> job.mention(START + i / 20 * MINUTE, "u" + i % 30));
            job.start("flink.scheduler-mode=reactive", "flink.parallelism.default=3");
            job.send("view-reactive.queries", "live", "{\"expression\":\"x\",\"bound\":1}");
            job.send("view-reactive.ticks", "x", "{\"item\":\"x\",\"value\":7}");

            job.awaitEnd("v", START + 9 * MINUTE);
            job.awaitRecord(Topic.RESULTS, result -> result.path("value").intValue() == 7);
            assertThat(job.read(Topic.ENRICHED))
                    .hasSizeGreaterThan(200)
                    .isSortedAccordingTo(Comparator.<JsonNode>comparingLong(
                                    record -> record.get("windowEnd").longValue())
                            .thenComparing(record -> record.get("kind").asText().equals("end")));
        }
    }

    @Test
    @Tag("slow")
    void aViewWhoseTopicIsDeletedStopsAloneAndGoesOnWhenItIsBack() throws Exception {
        int port = ChildJvm.freePort();
        try (LoopbackServer server = new LoopbackServer();
                ViewJob job = job(
                        "view-deleted",
                        view("gone", "deleted", server, "100/1s", "deadline: 1m")
                                + view("other", "kept", server, "100/1s", "deadline: 1m"));
                Admin admin = Admin.create(Map.of("bootstrap.servers", SharedBroker.address()))) {
            server.answer(200, BODY);
            job.start("flink.rest.bind-port=" + port);
            job.mention(START, "a");
            job.mention(START + MINUTE, "a");
            job.awaitEnd("gone", START + MINUTE);

            admin.deleteTopics(List.of("deleted-mentions")).all().get();
            RestApi rest = new RestApi("127.0.0.1", port);
            await().atMost(JobTopics.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> rest.metrics(rest.idOf("view-deleted")).get("topicMissing") > 0);
            LongStream.of(START, START + MINUTE)
                    .forEach(ts -> job.send("kept-mentions", "a", "{\"user\":\"a\",\"ts\":" + ts + "}"));
            job.awaitEnd("other", START + MINUTE);

            admin.createTopics(List.of(new NewTopic("deleted-mentions", 1, (short) 1)))
                    .all()
                    .get();
            job.awaitRecord(
                    Topic.ENRICHED,
                    () -> job.mention(START + 2 * MINUTE, "b"),
                    end -> end.path("view").asText().equals("gone")
                            && end.path("windowEnd").asLong() == START + 2 * MINUTE);
        }
    }

    @Test
    void aFormulaUsesHoldingsFromPostgresqlAndEventsGoOutEnriched() throws IOException, SQLException {
        try (LocalPostgres database = new LocalPostgres();
                ViewJob job =
                        job("view-book", """
                          - id: holdings
                            events: {topic: view-book.ticks, key: /item, ts: /ts}
                            window: {size: 2s, slide: 500ms}
                            lookup:
                              jdbc: {url: "%s", user: %s, password: %s, query: "select shares from holdings where symbol = ?"}
                            emit: events
                            publish: {"{key}.held": shares}
                        queries: [{id: book, expression: AAPL.held*AAPL, bound: 1}]
                        """.formatted(database.url(), LocalPostgres.USER, LocalPostgres.PASSWORD))) {
            database.execute("create table holdings as select 'AAPL' as symbol, 100 as shares");
            job.start();
            job.send("view-book.ticks", "AAPL", "{\"item\":\"AAPL\",\"value\":200}");
            Runnable tick = () -> job.send(
                    "view-book.ticks",
                    "AAPL",
                    "{\"item\":\"AAPL\",\"value\":200,\"ts\":" + System.currentTimeMillis() + "}");

            job.awaitRecord(Topic.RESULTS, tick, result -> result.path("value").intValue() == 20_000);
            database.execute("update holdings set shares = 150");
            job.awaitRecord(Topic.RESULTS, tick, result -> result.path("value").intValue() == 30_000);
            job.awaitRecord(
                    Topic.ENRICHED, tick, record -> record.at("/fields/shares").intValue() == 150);

            List<JsonNode> events = job.enriched("event", "holdings");
            assertThat(events.get(0).get("fields").isNull()).isTrue();
            assertThat(events)
                    .allSatisfy(event ->
                            assertThat(event.at("/event/item").asText()).isEqualTo("AAPL"));
            job.awaitRecord(
                    Topic.DEAD_LETTERS, letter -> letter.get("reason").asText().contains("the time at /ts"));
        }
    }

    private static ViewJob job(String name, String views) {
        return new ViewJob(name, "views:\n" + views);
    }

    private static String view(String id, String job, LoopbackServer server, String rateLimit, String moreKeys) {
        return """
                  - {id: %s, events: {topic: %s-mentions, key: /user, ts: /ts}, window: {size: 3m, slide: 1m}, %s,
                     lookup: {http: {url: "%s/{key}"}, fields: {followers: /followers}, rate-limit: %s, timeout: 1h}}
                """.formatted(id, job, moreKeys, server.url(), rateLimit);
    }

    /** Fails one request in five, by a 503 or by dropping the connection. */
    private static LoopbackServer flaky() {
        LoopbackServer server = new LoopbackServer();
        AtomicInteger requests = new AtomicInteger();
        server.handle(exchange -> {
            int turn = requests.incrementAndGet() % 10;
            if (turn == 0) {
                exchange.close();
            } else {
                LoopbackServer.respond(exchange, turn == 5 ? 503 : 200, BODY);
            }
        });
        return server;
    }
}
