package io.polyband.it.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.feed.Json;
import io.polyband.filter.Tick;
import io.polyband.it.Command;
import io.polyband.it.HttpGet;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.RunningJob;
import io.polyband.record.Cost;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole book at one time: from the command, from the routes, and from the topic of latest results. */
class SnapshotTest {
    private static final long START = MarketFeed.START;

    @TempDir
    Path folder;

    private static Map<String, JsonNode> snapshot(JobFile file, String... flags) {
        Command command = Command.run(Stream.concat(Stream.of("snapshot", file.file(), "--json"), Stream.of(flags))
                .toArray());
        assertThat(command.status()).as(command.err()).isZero();
        return command.out()
                .lines()
                .map(line -> Json.tree(line.getBytes(UTF_8)))
                .collect(Collectors.toMap(result -> result.path("query").asText(), result -> result));
    }

    @Test
    void afterACrashEveryTimesSnapshotCoversTheTrueValuesOfThatTime() throws IOException {
        JobFile file = JobFile.in(folder, """
                ticks: {lateness: 1s, idle-after: 1s}
                results: {latest: true}
                queries: [{id: "=sum", expression: x + y, bound: 3}, {id: product, expression: x*y, bound: 1%}]
                """);
        Config config = file.config("flink.execution.checkpointing.interval=1h", "kafka.partitions=1");
        try (JobTopics topics = new JobTopics(config)) {
            topics.sendQuery("live", "{\"expression\":\"x\",\"bound\":1}");
            for (int step = 0; step < 100; step++) {
                topics.send(new Tick("x", START + 100L * step, 100 + step));
                topics.send(new Tick("y", START + 100L * step, 500 - step));
            }
            try (RunningJob crashed = RunningJob.start(config)) {
                topics.awaitRest();
                assertThat(crashed.flink().checkHealth()).isEmpty();
            }
            topics.send(new Tick("x", START + 10_000, 7));
            try (RunningJob job = RunningJob.start(config);
                    Dashboard dashboard = Dashboard.start(config, 0)) {
                topics.awaitRest();
                for (int step : List.of(0, 17, 63, 99)) {
                    JsonNode product =
                            snapshot(file, "--at=" + (START + 100L * step + 50)).get("product");
                    assertThat(product.path("value").asDouble())
                            .isCloseTo(
                                    (100 + step) * (500 - step),
                                    within(product.path("error").asDouble()));
                }
                assertThat(Command.run("snapshot", file.file()).out())
                        .startsWith("query,value,error,status")
                        .contains("\n'=sum,", "\nlive,7,");
                assertThat(Command.run("snapshot", file.file(), "--at=2030-01-01T00:00:00Z")
                                .err())
                        .contains("has only come to");

                topics.sendQuery("live", null);
                JobFile.awaitStatus(topics, "live", Result.Status.REMOVED);
                await().atMost(JobTopics.PATIENCE).pollInSameThread().untilAsserted(() -> {
                    Map<String, JsonNode> standing = snapshot(file);
                    standing.values().forEach(result -> ((ObjectNode) result).remove("asOf"));
                    Map<String, JsonNode> latest = new HashMap<>();
                    topics.records(Topic.LATEST)
                            .forEach(record -> latest.compute(
                                    new String(record.key(), UTF_8),
                                    (query, older) -> record.value() == null ? null : Json.tree(record.value())));
                    assertThat(standing).containsOnlyKeys("=sum", "product").isEqualTo(latest);
                    assertThat(pages(dashboard, 1)).containsExactly(latest.get("=sum"), latest.get("product"));
                });
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    @Test
    void aHundredThousandQueriesComeWhole() throws IOException {
        JobFile file = JobFile.in(folder, "queries: []");
        try (JobTopics topics = new JobTopics(file.config())) {
            for (int ts = 1; ts <= 3; ts++) {
                for (int query = 0; query < 100_000; query++) {
                    String record =
                            "{\"query\":\"q%d\",\"ts\":%d,\"value\":%2$d,\"error\":1,\"status\":\"ok\",\"run\":1}";
                    topics.sendRaw(
                            Topic.RESULTS,
                            "q" + query,
                            record.formatted(query, ts).getBytes(UTF_8));
                }
            }
            topics.sendRaw(
                    Topic.STATS,
                    "job",
                    new Stats(Totals.ZERO, 0, 0, Cost.ZERO, 2, false, 1, System.currentTimeMillis(), 0, null).toJson());
            topics.flush();

            assertThat(snapshot(file).values())
                    .hasSize(100_000)
                    .allMatch(result -> result.path("value").asInt() == 2);
            try (Dashboard dashboard = Dashboard.start(topics.config(), 0)) {
                await().atMost(JobTopics.PATIENCE)
                        .untilAsserted(() -> assertThat(pages(dashboard, 1_000))
                                .hasSize(100_000)
                                .allMatch(result -> result.path("value").asInt() == 2));
            }
        }
    }

    /** Follows {@code next} to the end. All pages must be of one time. */
    private static List<JsonNode> pages(Dashboard dashboard, int limit) {
        List<JsonNode> results = new ArrayList<>();
        Set<JsonNode> times = new HashSet<>();
        for (String next = "/api/results?limit=" + limit; next != null; ) {
            HttpGet reply = HttpGet.of(dashboard.address().resolve(next));
            assertThat(reply.status()).as(reply.body()).isEqualTo(200);
            JsonNode page = reply.json();
            page.path("results").forEach(results::add);
            times.add(page.get("ts"));
            next = page.path("next").textValue();
        }
        assertThat(times).hasSize(1);
        return results;
    }
}
