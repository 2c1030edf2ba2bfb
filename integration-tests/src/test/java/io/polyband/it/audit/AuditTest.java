package io.polyband.it.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.Main;
import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.Command;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.loop.Audit;
import io.polyband.loop.Workload;
import io.polyband.query.Alert;
import io.polyband.record.ResultJson;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest extends AuditFixture {
    @Test
    void aRunningJobThatGotEveryTickOnTimeIsFoundTrue() throws IOException {
        configure("""
                queries:
                  - {id: product, expression: x*y, bound: 0.5%, alerts: [{name: high, above: 10000}]}
                  - {id: spread, expression: x - y, bound: 0.5}
                """);
        Random random = new Random(1);
        double[] values = {100, 100};
        for (int step = 0; step < 2_000; step++) {
            values[step % 2] += random.nextGaussian() / 5;
            topics.send(new Tick(step % 2 == 0 ? "x" : "y", START + 10L * step, values[step % 2]));
        }
        topics.flush();
        try (RunningJob job = RunningJob.start(config)) {
            topics.awaitAudit(0);

            Audited audit = audit();

            assertThat(audit.status()).as(audit.err()).isZero();
            assertThat(audit.out()).startsWith("{\"checked\":3998,\"violations\":0,\"okShare\":");
            assertThat(audit.json().get("okShare").asDouble()).isGreaterThan(0.5);
            assertThat(audit.json().get("unchecked").asLong()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "90s"})
    void tenMinutesThatADeviceUploadsLateShowTheFalseStretchAndTheMissedAlert(String staleAfter) throws IOException {
        configure("""
                kafka: {partitions: 1}
                ticks: {idle-after: 100ms, stale-after: {pump: %s}}
                queries: [{id: heat, expression: pump, bound: 0.5, alerts: [{name: hot, above: 80}]}]
                """.formatted(staleAfter));
        Path history = folder.resolve("history.jsonl");
        try (RunningJob job = RunningJob.start(config)) {
            topics.send(new Tick("pump", START, 44));
            for (int minute = 0; minute <= 11; minute++) {
                topics.send(new Tick("other", START + minute * MINUTE, 1));
            }
            topics.awaitRest();
            topics.awaitResult("heat", result -> result.hasValue());
            double[] buffered = {44, 44, 44, 60, 85, 91, 70, 44, 44, 44};
            for (int index = 0; index < buffered.length; index++) {
                topics.send(new Tick("pump", START + (index + 1) * MINUTE, buffered[index]));
            }
            topics.awaitStats(stats -> stats.totals().lateTicks() == buffered.length);

            Audited audit = audit("--results", history);

            assertThat(audit.status()).as(audit.err()).isOne();
            assertThat(audit.rows("falseStretches", "query", "from", "to", "trueValue", "value", "error", "late"))
                    .containsExactly("heat %d %d 91.0 44.0 0.5 true".formatted(START + 4 * MINUTE, START + 8 * MINUTE));
            assertThat(audit.rows("missedAlerts", "query", "alert", "from", "to", "peak", "threshold"))
                    .containsExactly("heat hot %d %d 91.0 80.0".formatted(START + 5 * MINUTE, START + 7 * MINUTE));
            assertThat(audit.err())
                    .contains("alert hot of heat from 2025-02-13T14:35:00.000Z to 2025-02-13T14:37:00.000Z");
        }
        List<String> lines = Files.readAllLines(history);
        List<Result> corrected = lines.stream()
                .map(line -> ResultJson.read(line.getBytes(UTF_8)).orElseThrow())
                .toList();
        assertThat(Audit.of(Workload.of(config.queries()), topics.ticks().iterator(), corrected)
                        .firstViolation())
                .isNull();
        assertThat(corrected)
                .filteredOn(result -> result.alerts().get("hot") == Alert.Verdict.YES)
                .extracting(Result::value)
                .containsExactly(85.0, 91.0);
        assertThat(lines)
                .filteredOn(line -> line.contains("\"yes\""))
                .allMatch(line -> line.contains("\"corrected\":true"));
    }

    @Test
    void aForgedResultIsFoundAndOnlyWithinTheTimesAskedFor() throws IOException {
        configure(ONE_QUERY);
        for (long ts = 1_000; ts <= 9_000; ts += 1_000) {
            topics.send(new Tick("x", ts, 5));
        }
        publish("q", 1_000, 5, "");
        publish("q", 3_000, 50, "");
        publish("q", 6_000, 5, "");
        publish("q", 8_500, 50, "");
        reach(8_000, 0);

        Audited whole = audit();
        Audited part = audit("--from", "1970-01-01T00:00:03.500Z", "--to", 5_000);
        Audited rest = audit("--from", 6_000, "--to", 99_000);
        Audited beyond = audit("--from", 50_000);

        assertThat(whole.status()).isOne();
        assertThat(whole.out().strip()).isEqualTo("""
                {"checked":8,"violations":3,"okShare":1.0,"from":1000,"to":8000,"unchecked":0,"falseStretches":[\
                {"query":"q","from":3000,"to":6000,"reason":"outside-error","worstAt":3000,"trueValue":5.0,\
                "value":50.0,"error":1.0}],"missedAlerts":[],"uncheckedStretches":[]}""");
        assertThat(whole.err()).contains("come so far: 1 tick");
        assertThat(part.rows("falseStretches", "from", "to", "ongoing")).containsExactly("3500 5000 true");
        assertThat(rest.status()).isZero();
        assertThat(rest.err()).contains("nothing is judged beyond 1970-01-01T00:00:08.000Z");
        assertThat(beyond.status()).isZero();
        assertThat(beyond.err()).contains("Nothing was checked");
    }

    @Test
    void anOldRunsStragglersAreIgnoredAmongTheResultsAndTheStatistics() throws IOException {
        configure(ONE_QUERY);
        topics.send(new Tick("x", 1_000, 5));
        topics.send(new Tick("x", 3_000, 9));
        topics.send(new Tick("x", 8_000, 20));
        publish("q", 1_000, 5, ",'run':1");
        publish("q", 4_000, 99, ",'run':1");
        publish("q", 3_000, 9, ",'run':2");
        publish("q", 2_000, 99, ",'run':1");
        reach(5_000, 2);
        reach(9_000, 1);

        Audited audit = audit();

        assertThat(audit.status()).as(audit.err()).isZero();
        assertThat(audit.out()).contains("\"checked\":2,", "\"to\":5000,");
    }

    @Test
    void aRunThatHasNotSaidHowFarItHasComeIsJudgedUpToItsNewestResult() throws IOException {
        configure(ONE_QUERY);
        topics.send(new Tick("x", 1_000, 5));
        topics.send(new Tick("x", 3_000, 9));
        publish("q", 1_000, 5, ",'run':1");
        publish("q", 3_000, 9, ",'run':1");
        reach(5_000, 1);
        publish("q", 2_000, 5, ",'run':2");

        Audited audit = audit();

        assertThat(audit.status()).as(audit.err()).isZero();
        assertThat(audit.rows("uncheckedStretches", "from", "to", "reason")).containsExactly("2001 5000 no-result");
    }

    @Test
    void withoutStatisticsTheNewestResultIsTheEndUnlessAnotherIsGiven() throws IOException {
        configure(ONE_QUERY);
        topics.send(new Tick("x", 1_000, 5));
        topics.send(new Tick("x", 3_000, 9));
        publish("q", 1_000, 5, "");
        publish("q", 2_000, 5, "");

        Audited audit = audit();

        assertThat(audit.status()).isZero();
        assertThat(audit.err()).contains("does not say how far the job has come", "1970-01-01T00:00:02.000Z");
        assertThat(audit("--to", 4_000).rows("falseStretches", "from", "to")).containsExactly("3000 4000");
    }

    @Test
    void aLiveQueryIsJudgedByEachOfItsDefinitionsUntilItIsRemoved() throws IOException {
        configure(ONE_QUERY);
        for (long ts = 1_000; ts <= 8_000; ts += 1_000) {
            topics.send(new Tick("x", ts, 5));
        }
        publish("q", 1_000, 500, digest("100*x"));
        publish("q", 2_000, 5, digest("x"));
        send(Topic.QUERIES, "live", "{'expression':'2*x','bound':1}");
        send(Topic.QUERIES, "live", "{'expression':'x +','bound':1}");
        send(Topic.QUERIES, "live", "{'expression':'3*x','bound':1}");
        topics.sendRaw(Topic.QUERIES, "live", null);
        publish("live", 3_000, 10, digest("2*x"));
        publish("live", 4_000, 15, digest("3*x"));
        publish("live", 5_000, 10, digest("3*x"));
        send(Topic.RESULTS, "live", "{'query':'live','ts':6000,'status':'removed'}");
        reach(8_000, 0);

        Audited audit = audit();

        assertThat(audit.rows("falseStretches", "query", "from", "to", "trueValue"))
                .containsExactly("live 5000 6000 15.0");
        assertThat(audit.rows("uncheckedStretches", "query", "from", "to", "reason"))
                .containsExactly("q 1000 2000 definition-gone");
        assertThat(audit.json().get("checked").asLong()).isEqualTo(7 + 3);
    }

    @Test
    void aSourceTopicIsReadAsTheJobReadsItAndTiesGoByTopicPartitionAndOffset() throws Exception {
        try (Admin admin = Clients.admin(SharedBroker.config(ONE_QUERY).kafka())) {
            admin.createTopics(List.of(new NewTopic("z-audited", 2, (short) 1)))
                    .all()
                    .get();
        }
        configure(ONE_QUERY + """
                ticks:
                  sources: [{topic: z-audited, only: {/kind: quote}, items: {"{/name}": /price}, ts: /at, ts-unit: ms}]
                """);
        topics.send(new Tick("x", START, 1));
        String quote = "{'kind':'%s','name':'x','price':%d,'at':%d}";
        write("z-audited", 1, null, quote.formatted("quote", 20, START));
        write("z-audited", 1, null, quote.formatted("quote", 5, START));
        write("z-audited", 1, null, quote.formatted("trade", 30, START));
        write("z-audited", 0, null, quote.formatted("quote", 40, START));
        write("z-audited", 0, null, quote.formatted("quote", 8, START + 1_000));
        publish("q", START, 5, "");
        reach(START + 2_000, 0);

        assertThat(audit().rows("falseStretches", "from", "trueValue")).containsExactly((START + 1_000) + " 8.0");
    }

    @Test
    void badInputEndsWithStatusTwoAndAJobThatNeverRanGetsNoTopic() throws Exception {
        configure(ONE_QUERY);

        Command unknownJob = Command.run("audit", file, "--set", "name=never-ran", "--results", folder.resolve("f"));

        assertThat(unknownJob.status()).isEqualTo(2);
        assertThat(unknownJob.err()).contains("nothing was checked", "never-ran.results");
        try (Admin admin = Clients.admin(config.kafka())) {
            assertThat(admin.listTopics().names().get()).noneMatch(topic -> topic.startsWith("never-ran"));
        }
        assertThat(Command.run("audit", file, "--from", "yesterday").status()).isEqualTo(2);
        assertThat(Command.run("audit", file, "--from", 2, "--to", 1).status()).isEqualTo(2);
        assertThat(Command.run("audit", file, "--results", file).status()).isEqualTo(2);
        assertThat(audit().err()).contains("Nothing was checked");
    }

    @Test
    void ticksAndFindingsThatWouldNotFitTheHeapAreAuditedAndLeaveNoFile() throws Exception {
        int count = 1_500_000;
        configure(ONE_QUERY + "kafka: {partitions: 1}");
        try (Producer<byte[], byte[]> producer = Clients.producer(config.kafka(), Map.of())) {
            // Newest first, with every tenth tick outside the one result.
            for (int ts = count; ts > 0; ts--) {
                String tick = "{\"item\":\"x\",\"ts\":" + ts + ",\"value\":" + (ts % 10 == 5 ? 9 : 5) + "}";
                var unused = producer.send(new ProducerRecord<>(Topic.TICKS.of(config.name()), tick.getBytes(UTF_8)));
            }
        }
        publish("q", 1, 5, "");
        reach(count, 0);
        topics.flush();

        try (ChildJvm audit = ChildJvm.start(
                folder,
                System.getProperty("java.class.path"),
                Map.of(),
                List.of("-Xmx32m", Main.class.getName(), "audit", file.toString()))) {
            assertThat(audit.awaitExit()).isOne();
            List<String> lines = audit.output()
                    .lines()
                    .map(line -> line.substring(0, Math.min(200, line.length())))
                    .toList();
            assertThat(lines)
                    .anyMatch(line -> line.startsWith("{\"checked\":1500000,\"violations\":150000,"))
                    .anyMatch(line -> line.contains("150,000 false stretches"));
        }
        try (Stream<Path> left = Files.list(folder)) {
            assertThat(left).noneMatch(path -> path.getFileName().toString().startsWith("polyband"));
        }
    }
}
