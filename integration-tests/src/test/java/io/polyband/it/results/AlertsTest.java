package io.polyband.it.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.feed.Json;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.HttpGet;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Programs;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertsTest {
    private static final long START = MarketFeed.START;
    private static final long STEP_MS = 10_000;

    @TempDir
    Path folder;

    private final List<JsonNode> posted = new CopyOnWriteArrayList<>();
    private int step;

    /** Sends a tick of x every ten seconds of event time: high for a ^, and low for a _. */
    private void wave(JobTopics topics, String shape) {
        shape.chars().forEach(level -> topics.send(new Tick("x", START + STEP_MS * step++, level == '^' ? 100 : 0)));
        topics.flush();
    }

    private static List<String> changes(List<JsonNode> records, String alert) {
        return records.stream()
                .distinct()
                .filter(change -> change.path("alert").asText().equals(alert))
                .map(change -> (change.path("ts").asLong() - START) / STEP_MS + " "
                        + change.path("verdict").asText())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void throughACrashAFlakyWebhookGetsEachChangeInOrderAndARepeatHasItsId(String delivery) throws IOException {
        try (LoopbackServer hook = new LoopbackServer()) {
            AtomicInteger requests = new AtomicInteger();
            hook.handle(exchange -> {
                JsonNode change = Json.tree(exchange.getRequestBody().readAllBytes());
                boolean fails = requests.incrementAndGet() % 3 == 1;
                if (!fails) {
                    posted.add(change);
                }
                LoopbackServer.respond(exchange, fails ? 503 : 204, "");
            });
            Config config = JobFile.in(folder, """
                    ticks: {lateness: 1s, idle-after: 1h}
                    alerts: {webhook: {url: "%s/hook", headers: {Authorization: Bearer s3cret}}}
                    queries:
                      - {id: level, expression: x, bound: 1, alerts: [{name: now, above: 50}, {name: held, above: 50, for: 30s}]}
                    """.formatted(hook.url()))
                    .config("kafka.delivery=" + delivery, "kafka.partitions=1");
            try (JobTopics topics = new JobTopics(config)) {
                try (RunningJob job = RunningJob.startIn(folder.resolve("data"), config, false)) {
                    wave(topics, "__^^____^^^^_^^^^___^^");
                    await().atMost(JobTopics.PATIENCE).until(() -> posted.size() >= 5);
                    assertThat(job.flink().checkHealth()).isEmpty();
                    wave(topics, "^^_^");
                }
                wave(topics, "______");
                try (RunningJob job = RunningJob.startIn(folder.resolve("data"), config, false)) {
                    await().atMost(JobTopics.PATIENCE)
                            .until(() -> changes(posted, "held").contains("26 no"));

                    for (List<JsonNode> records : List.of(posted, topics.json("alerts"))) {
                        assertThat(changes(records, "held")).containsExactly("8 yes", "17 no", "20 yes", "26 no");
                        assertThat(changes(records, "now"))
                                .containsExactly(
                                        "2 yes", "4 no", "8 yes", "12 no", "13 yes", "17 no", "20 yes", "24 no",
                                        "25 yes", "26 no");
                        assertThat(records.stream().distinct().map(change -> change.get("id")))
                                .doesNotHaveDuplicates();
                    }
                    assertThat(posted.get(0).path("threshold").asDouble()).isEqualTo(50);
                    assertThat(posted.get(0).path("value").asDouble()).isEqualTo(100);
                    assertThat(hook.requests())
                            .allMatch(request ->
                                    request.headers().getFirst("Authorization").equals("Bearer s3cret"));
                    assertThat(job.flink().checkHealth()).isEmpty();
                }
            }
        }
    }

    @Test
    void aWebhookThatHangsHoldsUpNoResultAndShowsInTheMetrics() throws IOException {
        try (LoopbackServer hook = new LoopbackServer()) {
            hook.handle(exchange -> {});
            JobFile file = JobFile.in(folder, """
                    alerts: {webhook: {url: "%s/s3cret", timeout: 300ms}}
                    queries: [{id: level, expression: x, bound: 1, alerts: [{name: high, above: 50}]}]
                    """.formatted(hook.url()));
            Config config = file.config("kafka.delivery=exactly-once", "ticks.idle-after=300ms");
            try (JobTopics topics = new JobTopics(config);
                    RunningJob job = RunningJob.start(config);
                    Dashboard dashboard = Dashboard.start(config, 0);
                    ChildJvm watch = ChildJvm.polyband(
                            folder, Map.of(), "watch", file.file(), "--topic=alerts", "--from-start")) {
                wave(topics, "^");
                topics.awaitStats(
                        stats -> stats.webhook() != null && stats.webhook().failures() > 0);
                wave(topics, "_");
                JobFile.awaitValue(topics, "level", 0);
                awaitMetrics(dashboard, "polyband_webhook_waiting\\S+ 2", "polyband_webhook_failures_total\\S+ [1-9]");

                hook.handle(exchange -> LoopbackServer.respond(
                        exchange,
                        Json.tree(exchange.getRequestBody().readAllBytes())
                                        .path("verdict")
                                        .asText()
                                        .equals("yes")
                                ? 422
                                : 200,
                        ""));
                awaitMetrics(
                        dashboard, "polyband_webhook_rejected_total\\S+ 1", "polyband_webhook_delivered_total\\S+ 1");

                await().atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .untilAsserted(() -> assertThat(topics.deadLetters())
                                .singleElement()
                                .asString()
                                .contains("answered 422")
                                .doesNotContain("s3cret"));
                watch.awaitOutput("level: high, above 50: yes, at 100");
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void theWebhookFollowsItsTopicWhenThatIsMadeAnewWithMorePartitions() throws Exception {
        try (LoopbackServer hook = new LoopbackServer()) {
            hook.answer(204, "");
            Config config = SharedBroker.config("queries: []", "alerts.webhook.url=" + hook.url());
            String topic = Topic.ALERTS.of(config.name());
            try (JobTopics topics = new JobTopics(config);
                    RunningJob job = RunningJob.start(config);
                    Admin admin = Clients.admin(config.kafka())) {
                String change = "{'id':'%s','query':'q','alert':'a','verdict':'yes','ts':1}";
                topics.sendRow(topic, "q", change.formatted("old"));
                await().atMost(JobTopics.PATIENCE).until(() -> !hook.requests().isEmpty());

                admin.deleteTopics(List.of(topic)).all().get();
                await().atMost(JobTopics.PATIENCE)
                        .ignoreExceptions()
                        .untilAsserted(() -> admin.createTopics(List.of(new NewTopic(topic, 3, (short) 1)))
                                .all()
                                .get());
                try (JobTopics anew = new JobTopics(config)) {
                    IntStream.range(0, 20).forEach(id -> anew.sendRow(topic, "q" + id, change.formatted(id)));
                    await().atMost(JobTopics.PATIENCE)
                            .untilAsserted(() -> assertThat(hook.requests().stream()
                                            .map(post -> post.headers().getFirst("Idempotency-Key"))
                                            .distinct())
                                    .hasSize(21));
                }
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void alertmanagerFiresWithYesAndResolvesWithNo() throws IOException {
        String program = Programs.find("prometheus-alertmanager");
        String address = "127.0.0.1:" + ChildJvm.freePort();
        Path routes = Files.writeString(
                folder.resolve("routes.yaml"), "{route: {receiver: none}, receivers: [{name: none}]}");
        Process alertmanager = Programs.start(new ProcessBuilder(
                        program,
                        "--config.file=" + routes,
                        "--storage.path=" + folder.resolve("alertmanager"),
                        "--web.listen-address=" + address,
                        "--cluster.listen-address=")
                .redirectError(ProcessBuilder.Redirect.DISCARD));
        URI alerts = URI.create("http://" + address + "/api/v2/alerts");
        Config config = JobFile.in(folder, """
                ticks: {idle-after: 300ms}
                alerts: {webhook: {url: "%s", format: alertmanager}}
                queries: [{id: 'a "{{b}}" é', expression: x, bound: 1, alerts: [{name: too high, above: 50}]}]
                """.formatted(alerts)).config();
        try (JobTopics topics = new JobTopics(config);
                RunningJob job = RunningJob.start(config)) {
            wave(topics, "^");
            await().atMost(JobTopics.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(HttpGet.of(alerts).json().findValues("labels"))
                            .singleElement()
                            .satisfies(labels -> assertThat(labels.valueStream().map(JsonNode::asText))
                                    .containsExactlyInAnyOrder("too high", config.name(), "a \"{{b}}\" é", "yes")));

            wave(topics, "_");
            await().atMost(JobTopics.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(HttpGet.of(alerts).body().strip()).isEqualTo("[]"));
            assertThat(job.flink().checkHealth()).isEmpty();
        } finally {
            alertmanager.destroyForcibly().onExit().join();
        }
    }

    private static void awaitMetrics(Dashboard dashboard, String... patterns) {
        await().atMost(JobTopics.PATIENCE).untilAsserted(() -> {
            String page = HttpGet.of(dashboard.address().resolve("/metrics")).body();
            List.of(patterns).forEach(pattern -> assertThat(page).containsPattern(pattern));
        });
    }
}
