package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.market.Market;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFilteringTest {
    private static final String YAML = """
            queries:
              - {id: portfolio, expression: "100*AAPL + 60*MSFT + (40*SAP + 15*ASML)*EURUSD + 900*`7203.T`/USDJPY", bound: 0.25%}
              - {id: abroad, expression: "SHEL*GBPUSD + SAP.us", bound: 0.25%}
              - {id: spill, expression: "pi*((edge.x - centre.x)^2 + (edge.y - centre.y)^2)", bound: 1%}
            """;

    @Test
    void aFilteringFeedSendsUnderATenthOfTheTicksAndTheResultsHoldForAllOfThem(@TempDir Path folder)
            throws IOException {
        Config config = SharedBroker.config(YAML);
        List<Tick> ticks = new ArrayList<>();
        long start = System.currentTimeMillis() - Duration.ofHours(1).toMillis();
        new Market(3, start).runUntil(start + 120_000, ticks::add);
        List<String> lines = new ArrayList<>(List.of("ts,item,value"));
        ticks.forEach(tick -> lines.add(tick.ts() + "," + tick.item() + "," + tick.value()));
        Path trace = Files.write(folder.resolve("ticks.csv"), lines);
        Path file = Files.writeString(folder.resolve("job.yaml"), YAML);

        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            Command feed = Command.run(
                    "feed",
                    file,
                    trace,
                    "--filter",
                    "--speed",
                    "5x",
                    "--set",
                    "name=" + config.name(),
                    "--set",
                    "kafka.bootstrap-servers=" + SharedBroker.address());
            assertThat(feed.status()).as(feed.err()).isZero();

            int records = topics.records(Topic.TICKS).size();
            assertThat(records).isLessThan(ticks.size() / 10);
            topics.awaitStats(stats -> stats.resting() && stats.totals().ticks() == records);
            await().atMost(JobTopics.PATIENCE).pollInSameThread().untilAsserted(() -> {
                Audit.Report audit = Audit.of(Workload.of(config.queries()), ticks.iterator(), topics.results());
                assertThat(audit.firstViolation()).isNull();
                assertThat(audit.okShare()).isGreaterThan(0.95);
            });
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void heartbeatsKeepAQuietItemFreshUntilItsPublisherDiesAndANewOneResends() {
        Config config = SharedBroker.config("queries: [{id: power, expression: volts*amps, bound: 50}]");
        Publisher.Builder device = Publisher.to(SharedBroker.address(), config.name())
                .items(List.of("volts", "amps"))
                .heartbeat(Duration.ofMillis(800));
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            for (int life = 0; life < 2; life++) {
                try (Publisher publisher = device.start()) {
                    publisher.publish("volts", 230);
                    publisher.publish("amps", 2);
                    await().atMost(JobTopics.PATIENCE).until(() -> publisher.sent() >= 10);
                    topics.awaitResult("power", result -> result.status() == Result.Status.OK);
                }
                Result stale = topics.awaitResult("power", result -> result.status() == Result.Status.STALE);
                assertThat(stale.value()).isEqualTo(460);
            }
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }
}
