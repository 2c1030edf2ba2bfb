package io.polyband.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.market.Market;
import io.polyband.config.Config;
import io.polyband.feed.BandRecord;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaperPolicyJobTest {
    /** Two polynomials for the solver, and a quotient for the interval constraint. */
    private static final String QUERIES = """
            queries:
              - {id: portfolio, expression: "100*AAPL + 60*MSFT + (40*SAP + 15*ASML)*EURUSD", bound: 0.5%}
              - {id: arbitrage, expression: "1000*(SAP.us - SAP*EURUSD)", bound: 1500}
              - {id: toyota, expression: "900*`7203.T`/USDJPY", bound: 0.5%}
            """;

    @ParameterizedTest
    @ValueSource(strings = {"builtin", "joptimizer"})
    void underDualDabTheJobSavesMostTicksAndNoResultIsFalse(String solver) {
        Config config = SharedBroker.config(QUERIES, "bands.policy=dual-dab", "bands.solver=" + solver);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            Market market = new Market(11, System.currentTimeMillis());
            feedUntil(market, topics, () -> !topics.records(Topic.BANDS).isEmpty());
            int beforeBands = topics.ticks().size();
            feedUntil(market, topics, () -> topics.ticks().size() > 5_000 + 3 * beforeBands);

            topics.awaitAudit(0.99);
            Stats stats = topics.awaitRest();
            assertThat(topics.records(Topic.BANDS).stream().flatMap(record -> BandRecord.read(record.value()).stream()))
                    .filteredOn(sent -> sent.band().shrink() > 0)
                    .extracting(BandRecord::item)
                    .contains("SAP", "EURUSD", "USDJPY");
            assertThat(stats.totals().savedShare()).isGreaterThan(0.5);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    private static void feedUntil(Market market, JobTopics topics, BooleanSupplier done) {
        await().atMost(JobTopics.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .until(() -> {
                    market.runUntil(System.currentTimeMillis(), topics::send);
                    return done.getAsBoolean();
                });
    }
}
