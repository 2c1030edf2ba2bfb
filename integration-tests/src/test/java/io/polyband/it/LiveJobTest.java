package io.polyband.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.market.Market;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Status;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Tick;
import io.polyband.record.DeadLetter;
import io.polyband.record.Message;
import io.polyband.record.Stats;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveJobTest {
    private static final String MARKET = """
            queries:
              - {id: portfolio, expression: "100*AAPL + 60*MSFT + (40*SAP + 15*ASML)*EURUSD + 900*`7203.T`/USDJPY", bound: 0.25%}
              - {id: arbitrage, expression: "1000*(SAP.us - SAP*EURUSD)", bound: 800}
              - {id: spill, expression: "pi*((edge.x - centre.x)^2 + (edge.y - centre.y)^2)", bound: 1%}
              - {id: shell, expression: "SHEL*GBPUSD", bound: 0.25%}
            """;
    private static final String PRODUCT = "queries: [{id: q, expression: x*y + z, bound: 1}]";

    @Test
    void atALivePaceTheLoopClosesBetweenCheckpointsAndSavesNineTicksInTen() {
        Config config = SharedBroker.config(MARKET, "flink.execution.checkpointing.interval=1m");
        try (RunningJob job = RunningJob.start(config, true);
                JobTopics topics = new JobTopics(config)) {
            long start = System.currentTimeMillis();
            Market market = new Market(7, start);
            await().atMost(JobTopics.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .pollInSameThread()
                    .until(() -> {
                        long now = System.currentTimeMillis();
                        market.runUntil(now, topics::send);
                        return now - start > 20_000;
                    });

            topics.awaitAudit(0.99);
            Stats stats = topics.awaitRest();
            assertThat(stats.totals().savedShare()).isGreaterThan(0.9);
            assertThat(stats.totals().lateTicks()).isZero();
            assertThat(medianLoopDelay(topics)).isLessThan(1_000);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aFewTicksOnManyPartitionsGiveAResultAndSoDoMoreAfterEachPause() {
        Config config = SharedBroker.config(PRODUCT, "kafka.partitions=12");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            long start = System.currentTimeMillis() - Duration.ofDays(1).toMillis();
            topics.send(new Tick("x", start, 2));
            topics.send(new Tick("y", start + 1, 3));
            topics.send(new Tick("z", start + 2, 4));

            Result first = topics.awaitResult("q", result -> result.status() == Status.OK);
            assertThat(first.ts()).isEqualTo(start + 2);
            assertThat(first.value()).isEqualTo(10);

            for (int burst = 1; burst <= 2; burst++) {
                for (int minute = 0; minute < 300; minute++) {
                    long ts = start + Duration.ofMinutes(300L * burst + minute).toMillis();
                    topics.send(new Tick(List.of("x", "y", "z").get(minute % 3), ts, 3 + Math.sin(minute / 20.0)));
                }
                topics.awaitAudit(0.9);
            }
            assertThat(topics.awaitRest().totals().lateTicks()).isZero();
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void unreadableRecordsBecomeDeadLettersAndValuesThatAreNoNumbersMakeAQueryUnknown() {
        Config config = SharedBroker.config(PRODUCT);
        long now = System.currentTimeMillis();
        List<byte[]> unreadable = List.of(
                "{\"item\":".getBytes(UTF_8),
                new byte[] {'{', '"', (byte) 0xC0, (byte) 0xAF, '"', ':', '1', '}'},
                "{\"value\":1}".getBytes(UTF_8),
                new byte[0],
                ("{\"item\":\"x\",\"value\":1,\"note\":\"" + "x".repeat(600_000) + "\"}").getBytes(UTF_8),
                ("{\"item\":\"x\",\"value\":1,\"ts\":" + (now + 3_600_000) + "}").getBytes(UTF_8));
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            unreadable.forEach(record -> topics.sendRaw(Topic.TICKS, "x", record));
            for (String item : List.of("x", "y", "z")) {
                topics.sendRaw(Topic.TICKS, item, ("{\"item\":\"" + item + "\",\"value\":\"2.5\"}").getBytes(UTF_8));
            }
            assertThat(topics.awaitResult("q", Result::hasValue).value()).isCloseTo(8.75, within(1e-9));

            topics.sendRaw(Topic.TICKS, "y", "{\"item\":\"y\",\"value\":null}".getBytes(UTF_8));
            assertThat(topics.awaitResult("q", result -> result.status() == Status.UNKNOWN)
                            .fault()
                            .items())
                    .containsExactly("y");
            topics.sendRaw(Topic.TICKS, "y", "{\"item\":\"y\",\"value\":2.5}".getBytes(UTF_8));
            topics.awaitResult("q", result -> result.status() == Status.OK);

            assertThat(topics.deadLetters())
                    .map(DeadLetter::bytes)
                    .map(Base64.getDecoder()::decode)
                    .containsExactlyElementsOf(unreadable);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void atRestALateTickTakesEffectAfterTheClockAndSilenceTurnsAQueryStale() {
        Config config = SharedBroker.config(PRODUCT, "ticks.stale-after.z=8s", "results.repeat-after=1s");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            long start = System.currentTimeMillis();
            topics.send(new Tick("x", start - 500, 2));
            topics.send(new Tick("y", start, 3));
            topics.send(new Tick("z", start, 4));
            topics.awaitRest();

            topics.send(new Tick("x", start - 100, 20));
            topics.awaitResult("q", result -> result.value() > 60);
            assertThat(topics.results())
                    .filteredOn(Result::late)
                    .singleElement()
                    .extracting(Result::ts)
                    .isEqualTo(start + 1);

            Result stale = topics.awaitResult("q", result -> result.status() == Status.STALE);
            assertThat(stale.fault().items()).containsExactly("z");
            assertThat(stale.value()).isCloseTo(64, within(stale.error()));
            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> topics.results().stream().filter(stale::equals).count() > 1);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    /** From the sending of an item's first band to the first statement that has it, which trails by the lateness. */
    private static long medianLoopDelay(JobTopics topics) {
        List<BandRecord> bands = topics.records(Topic.BANDS).stream()
                .flatMap(record -> BandRecord.read(record.value()).stream())
                .toList();
        List<Message> said = topics.records(Topic.MESSAGES).stream()
                .flatMap(record -> Message.read(record.value()).stream())
                .toList();
        // An item's first band shows at its next tick, which comes within some 15 ms.
        long[] delays = bands.stream()
                .filter(band -> bands.stream()
                        .noneMatch(other -> other.item().equals(band.item()) && other.order() < band.order()))
                .mapToLong(band -> said.stream()
                                .filter(message -> message.item().equals(band.item()) && message.band() > 0)
                                .findFirst()
                                .orElseThrow()
                                .ts()
                        - band.sentAt()
                        + 200)
                .sorted()
                .toArray();
        return delays[delays.length / 2];
    }
}
