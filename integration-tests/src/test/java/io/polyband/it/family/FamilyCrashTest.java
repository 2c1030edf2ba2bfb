package io.polyband.it.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Filter;
import io.polyband.filter.Tick;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.RunningJob;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.table.TableRow;
import io.polyband.table.TableRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pumps, a book with a split at every step, and summaries, through a crash, a rescale and a change of the file. */
@Tag("slow")
class FamilyCrashTest {
    private static final long START = 1_736_154_000_000L;
    private static final long STEP_MS = 100;
    private static final int STEPS = 100;

    /**
     * Ten seconds of ticks come in one burst, which may outrun a new band. So the last two queries keep each item's
     * band as narrow as the first two can ever need it, and every result must be ok.
     */
    private static final String CONFIG = """
            ticks: {lateness: 1s}
            tables: [{id: book, topic: NAME.book, key: account}]
            queries:
              - {id: "nav.{account}", from: book, expression: "{shares} * X", bound: 1}
              - {id: total, from: ticks, expression: "sum(`{pump}.kw`)", bound: 0.5, forget-after: 100ms, summaries: {every: 4s}}
              - {id: "power.{pump}", from: ticks, expression: "`{pump}.kw`", bound: 0.25, forget-after: 100ms}
              - {id: price, expression: X, bound: 0.25}
            """;

    @TempDir
    Path folder;

    private final List<TableRow> rows = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void resultsAndSummariesStayTrue(String delivery) throws IOException {
        JobFile family = JobFile.in(folder, CONFIG);
        String once = "kafka.delivery=" + delivery;
        Config config =
                family.config(once, "flink.parallelism.default=2", "flink.execution.checkpointing.interval=500ms");
        try (JobTopics topics = new JobTopics(config)) {
            send(topics, 0, STEPS);
            try (RunningJob job = RunningJob.startIn(folder.resolve("data"), config, false)) {
                topics.awaitRest();
                topics.awaitCheckpoint();
                send(topics, STEPS, 2 * STEPS);
                topics.awaitStats(
                        stats -> stats.totals().ticks() == topics.ticks().size());
                assertThat(job.flink().checkHealth()).isEmpty();
            }
            send(topics, 2 * STEPS, 3 * STEPS);
            try (RunningJob job = RunningJob.startIn(
                    folder.resolve("data"), family.config(once, "flink.parallelism.default=3"), false)) {
                topics.awaitRest();
                await().atMost(JobTopics.PATIENCE)
                        .pollInSameThread()
                        .until(() -> summaries(topics).size() == 3 * STEPS * STEP_MS / 4_000);
                Audit.Report report = Audit.of(
                        new Workload(config.queries(), rows, item -> Filter.NEVER),
                        topics.ticks().iterator(),
                        topics.results());
                assertThat(report.firstViolation()).isNull();
                assertThat(report.okShare()).isEqualTo(1);
                assertThat(topics.json("summaries")).allSatisfy(FamilyCrashTest::assertCoversTheTruth);
                assertThat(family.audit().path("violations").asInt(-1)).isZero();
                job.flink().stopWithSavepoint();
            }
            Config fewer = family.config(once, "flink.parallelism.default=1");
            try (RunningJob job = RunningJob.startIn(
                    folder.resolve("data"), fewer.withQueries(fewer.queries().subList(0, 2)), false)) {
                long run = JobFile.awaitStatus(topics, "power.p0", Result.Status.REMOVED)
                        .run();
                topics.awaitResult(
                        "nav.A", result -> result.run() == run && Math.abs(result.value() - 1_000) <= result.error());
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }

    private static Set<Long> summaries(JobTopics topics) {
        return topics.json("summaries").stream()
                .map(summary -> summary.path("from").asLong())
                .collect(Collectors.toSet());
    }

    /** Each step lasts as long as any other, so the mean by time is that of the steps. */
    private static void assertCoversTheTruth(JsonNode summary) {
        double[] totals = LongStream.range(
                        (summary.path("from").asLong() - START) / STEP_MS,
                        (summary.path("to").asLong() - START) / STEP_MS)
                .mapToDouble(step -> totalAt((int) step))
                .toArray();
        DoubleSummaryStatistics truth = DoubleStream.of(totals).summaryStatistics();
        Map.of(
                        "first",
                        totals[0],
                        "last",
                        totals[totals.length - 1],
                        "min",
                        truth.getMin(),
                        "max",
                        truth.getMax(),
                        "mean",
                        truth.getAverage(),
                        "integral",
                        truth.getSum() * STEP_MS / 1_000)
                .forEach((name, value) -> assertThat(
                                summary.at("/" + name + "/value").asDouble())
                        .as(name + " of " + summary)
                        .isCloseTo(
                                value, within(summary.at("/" + name + "/error").asDouble() + 1e-9)));
        assertThat(summary.path("coverage").asDouble()).isEqualTo(1);
        assertThat(summary.at("/mean/error").asDouble()).isLessThan(0.55);
    }

    private static double totalAt(int step) {
        return power(0, step) + (runs(step) ? power(1, step) : 0);
    }

    private static double power(int pump, int step) {
        return 10 + 3 * Math.sin(pump + step / 20.0);
    }

    private static boolean runs(int step) {
        return step / 35 % 2 == 0;
    }

    private void send(JobTopics topics, int from, int to) {
        for (int step = from; step < to; step++) {
            long ts = START + step * STEP_MS;
            double shares = 1 + step % 4;
            Map<String, String> cells =
                    Map.of("account", "A", "shares", Double.toString(shares), "ts", Long.toString(ts));
            rows.add(TableRows.of("book", List.of("A"), cells, ts, TableRow.Origin.FILE));
            topics.sendRow(
                    topics.config().name() + ".book",
                    "A",
                    new ObjectMapper().valueToTree(cells).toString());
            topics.send(new Tick("X", ts, 1_000 / shares));
            topics.send(new Tick("p0.kw", ts, power(0, step)));
            if (runs(step)) {
                topics.send(new Tick("p1.kw", ts, power(1, step)));
            }
        }
        topics.flush();
    }
}
