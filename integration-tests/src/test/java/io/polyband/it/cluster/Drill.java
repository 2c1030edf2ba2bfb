package io.polyband.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.polyband.config.ConfigFile;
import io.polyband.feed.Json;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.PrometheusRules;
import io.polyband.it.Promise;
import io.polyband.it.SecureBroker;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.utils.Utils;

/**
 * Two jobs, one for each delivery, on a {@link HighlyAvailableCluster} and a {@link SecureBroker}. One failure follows another, and
 * an audit follows each. {@link DrillTest} runs this in a network of its own.
 */
final class Drill {
    private static final int RATE_LIMIT = 20;
    private static final long MINUTE = 60_000;
    /** Seven JVMs may have to share two cores, so the jobs close a time and take a checkpoint less often than by default. */
    private static final String QUERIES = MarketFeed.CONFIG.replace("lateness: 1s", "lateness: 2s") + """
              - {id: level, expression: level, bound: 1, alerts: [{name: high, above: 50}]}
            flink: {execution.checkpointing.interval: 3s, execution.buffer-timeout.interval: 50ms}
            """;

    private static final String EXTRAS = """
            alerts: {webhook: {url: "http://%1$s/hook"}}
            views:
              - id: fans
                events: {topic: mentions, key: /user, ts: /ts}
                window: {size: 3m, slide: 1m}
                budget: 100
                deadline: 1m
                lookup: {http: {url: "http://%1$s/users/{key}"}, fields: {followers: /followers}, rate-limit: %2$d/1h}
            """.formatted(Network.HUB, RATE_LIMIT);

    private final Path folder;
    private final SecureBroker broker;
    private final HighlyAvailableCluster cluster;
    private final List<JsonNode> posted = new CopyOnWriteArrayList<>();

    /** The host from which each look-up came. */
    private final List<String> lookups = new CopyOnWriteArrayList<>();

    private final List<String> verdicts = new ArrayList<>();
    private final JobTopics plain;
    private final List<JobTopics> jobs;
    private final MarketFeed feed;

    private Drill(Path folder, Network network, Distribution distribution) throws Exception {
        this.folder = folder;
        broker = new SecureBroker(folder.resolve("kafka"), Network.HUB);
        cluster = new HighlyAvailableCluster(distribution, network, folder.resolve("shared"));
        serve();
        try (Admin admin = broker.admin()) {
            admin.createTopics(List.of(new NewTopic("mentions", 1, (short) 1)))
                    .all()
                    .get();
        }
        plain = submit("plain", QUERIES + EXTRAS, "");
        jobs = List.of(plain, submit("once", QUERIES, "  delivery: exactly-once\n"));
        feed = new MarketFeed(250, jobs.toArray(JobTopics[]::new));
        feed.add("level", 0);
    }

    public static void main(String[] args) {
        try (Distribution distribution = new Distribution(Path.of(args[0], "flink"))) {
            Drill drill = new Drill(Path.of(args[0]), new Network(), distribution);
            drill.run();
            distribution.assertNoProcessLogged(drill.broker.password());
        } catch (Exception | AssertionError e) {
            System.out.println(Utils.stackTrace(e));
            System.exit(1);
        }
        System.exit(0);
    }

    private void run() throws IOException {
        awaitProgress();
        assertThat(cluster.rest.slotsTaken().values())
                .as("both TaskManagers have work")
                .allMatch(slots -> slots > 0);
        assertThat(cluster.leader.metrics()).contains(PrometheusRules.metricsOf("flink_jobmanager_"));
        assertThat(cluster.taskManagers.get(0).metrics()
                        + cluster.taskManagers.get(1).metrics())
                .contains(PrometheusRules.metricsOf("flink_taskmanager_"));

        survive("a TaskManager cut off", busiest -> busiest.host().cutOffDuring(this::awaitProgress));
        survive("a TaskManager frozen", busiest -> busiest.process().freezeDuring(this::awaitProgress));
        survive("the leader killed", busiest -> {
            cluster.leader.process().kill();
            cluster.standby.process().awaitOutput("Restoring job");
        });
        survive("a view killed at its rate limit", busiest -> killTheView());
    }

    /** An alert's verdict changes just before the failure. */
    private void survive(String what, Consumer<HighlyAvailableCluster.Server> failure) {
        feed.resume();
        awaitProgress();
        jobs.forEach(JobTopics::awaitCheckpoint);
        HighlyAvailableCluster.Server busiest = cluster.awaitTaskManagers();
        long run = plain.awaitStats(stats -> true).run();
        verdicts.add(verdicts.size() % 2 == 0 ? "yes" : "no");
        feed.add("level", verdicts.size() % 2 * 100);

        failure.accept(busiest);

        plain.awaitStats(stats -> stats.run() > run);
        if (cluster.taskManagers.stream().allMatch(server -> server.process().isAlive())) {
            cluster.awaitTaskManagers();
        }
        awaitProgress();
        feed.pause();
        jobs.forEach(Promise::assertKept);
        await().atMost(JobTopics.PATIENCE)
                .untilAsserted(() -> assertThat(posted.stream()
                                .distinct()
                                .map(change -> change.path("verdict").asText()))
                        .containsExactlyElementsOf(verdicts));
        System.out.println(LocalTime.now(ZoneOffset.UTC) + " Audited after " + what + ".");
    }

    private void killTheView() {
        mention(0, 30);
        mention(1, 1);
        await().atMost(JobTopics.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> lookups.size() >= RATE_LIMIT);
        cluster.taskManagers.stream()
                .filter(server -> server.host().address().equals(lookups.get(RATE_LIMIT - 1)))
                .forEach(server -> server.process().kill());
        mention(1, 40);
        mention(2, 1);

        JsonNode end = await().atMost(JobTopics.PATIENCE)
                .until(
                        () -> plain.json("enriched").stream()
                                .filter(record -> record.path("kind").asText().equals("end")
                                        && record.path("windowEnd").asLong() == MarketFeed.START + 2 * MINUTE)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        assertThat(lookups).hasSize(RATE_LIMIT);
        assertThat(end.path("reason").asText()).contains("rate limit");
        assertThat(end.path("rows").asInt() + end.path("missing").asInt()).isEqualTo(40);
        assertThat(cluster.checkpoints().resolve("rate-limits/plain/fans.limit"))
                .exists();
    }

    private void mention(int minute, int users) {
        for (int user = 0; user < users; user++) {
            plain.sendRow(
                    "mentions", null, "{'user':'u%d','ts':%d}".formatted(user, MarketFeed.START + minute * MINUTE));
        }
    }

    private void awaitProgress() {
        jobs.forEach(JobTopics::awaitProgress);
    }

    private JobTopics submit(String name, String body, String moreUnderKafka) throws IOException {
        broker.grant(SecureBroker.documented(name, "mentions"));
        Function<String, String> as = user -> "name: " + name + "\n" + body + broker.section(user) + moreUnderKafka;
        cluster.submit(Files.writeString(folder.resolve(name + ".yaml"), as.apply("job")));
        return new JobTopics(ConfigFile.parse(as.apply(SecureBroker.ADMIN), List.of()));
    }

    private void serve() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(Network.HUB)[0], 80), 0);
        server.createContext("/hook", exchange -> {
            posted.add(Json.tree(exchange.getRequestBody().readAllBytes()));
            LoopbackServer.respond(exchange, 204, "");
        });
        server.createContext("/users", exchange -> {
            lookups.add(exchange.getRemoteAddress().getAddress().getHostAddress());
            LoopbackServer.respond(exchange, 200, "{\"followers\": 12088}");
        });
        server.start();
    }
}
