package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.polyband.config.Config;
import io.polyband.config.QueryJson;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Totals;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.query.Query;
import io.polyband.topic.KafkaSettings.Delivery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The audit that ends a test of a failure: of each query on its own, against the true values. */
public final class Promise {
    private static final double LEAST_OK_SHARE = 0.99;

    private static final ObjectMapper JSON = new ObjectMapper();

    private Promise() {}

    /** Once the job rests: it has counted each tick once, none as late, and has kept the promise for every query. */
    public static void assertKept(JobTopics topics) {
        assertAllOnTime(topics);
        topics.config().queries().forEach(query -> assertKept(topics, query, topics.ticks()));
        assertAuditPasses(topics);
    }

    /** {@code polyband audit} makes checks, and finds nothing. */
    public static void assertAuditPasses(JobTopics topics) {
        Config config = topics.config();
        ObjectNode file = JSON.createObjectNode().put("name", config.name());
        file.putObject("kafka")
                .put("bootstrap-servers", config.kafka().bootstrapServers())
                .putPOJO("properties", config.kafka().properties());
        ArrayNode queries = file.putArray("queries");
        config.queries().forEach(query -> queries.addRawValue(new RawValue(new String(QueryJson.write(query), UTF_8))));
        try {
            Path path = Files.writeString(Files.createTempFile("audit-", ".yaml"), JSON.writeValueAsString(file));
            Command audit = Command.run("audit", path);
            Files.delete(path);
            assertThat(audit.status()).withFailMessage(audit::toString).isZero();
            assertThat(JSON.readTree(audit.out()).path("checked").asLong())
                    .withFailMessage(audit::toString)
                    .isPositive();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void assertAllOnTime(JobTopics topics) {
        Totals totals = topics.awaitRest().totals();
        assertThat(totals.ticks()).as("ticks counted").isEqualTo(topics.ticks().size());
        assertThat(totals.lateTicks()).as("late ticks").isZero();
    }

    /**
     * Waits until a query's results are true of these ticks, which they are not while one is missing. Under
     * exactly-once, none may repeat or go back in time. Otherwise those that a restore voided must have been true too.
     */
    public static void assertKept(JobTopics topics, Query query, List<Tick> ticks) {
        await().atMost(JobTopics.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .pollInSameThread()
                .untilAsserted(() -> {
                    Audit.Report report =
                            Audit.of(Workload.of(List.of(query)), ticks.iterator(), resultsOf(topics, query.id()));
                    assertThat(report.firstViolation()).isNull();
                    assertThat(report.okShare()).as("okShare of " + query.id()).isGreaterThanOrEqualTo(LEAST_OK_SHARE);
                });
        List<Result> results = new ArrayList<>();
        for (Result result : resultsOf(topics, query.id())) {
            // Readers ignore what a replaced run still writes.
            if (topics.config().kafka().delivery() == Delivery.EXACTLY_ONCE
                    || results.isEmpty()
                    || !result.isOutrunBy(results.get(results.size() - 1))) {
                results.add(result);
            }
        }
        if (topics.config().kafka().delivery() == Delivery.EXACTLY_ONCE) {
            assertThat(results).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.comparingLong(Result::ts));
        }
        for (int next = 1; next < results.size(); next++) {
            long reached = results.get(next - 1).ts();
            if (results.get(next).ts() < reached) {
                Audit.Report voided = Audit.of(
                        Workload.of(List.of(query)), before(reached + 1, ticks).iterator(), results.subList(0, next));
                assertThat(voided.firstViolation()).isNull();
            }
        }
    }

    public static List<Result> resultsOf(JobTopics topics, String query) {
        return topics.results().stream()
                .filter(result -> result.query().equals(query))
                .toList();
    }

    /** The ticks that count for a query that ends at {@code end}. */
    public static List<Tick> before(long end, List<Tick> ticks) {
        return ticks.stream().filter(tick -> tick.ts() < end).toList();
    }

    /** The ticks as a query sees them that begins at {@code start}: the earlier ones take effect then. */
    public static List<Tick> from(long start, List<Tick> ticks) {
        return ticks.stream()
                .map(tick -> new Tick(tick.item(), Math.max(start, tick.ts()), tick.value()))
                .toList();
    }
}
