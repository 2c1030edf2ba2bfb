package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.market.Market;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.feed.TickJson;
import io.polyband.filter.Tick;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.record.ResultJson;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DisorderTest {

    @Test
    void ticksShuffledWithinTheLatenessAndStrewnOverThePartitionsAreAllOnTime() {
        Config config = SharedBroker.config(MarketFeed.CONFIG);
        Market market = new Market(3, MarketFeed.START);
        Random random = new Random(3);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            for (int second = 1; second <= 30; second++) {
                List<Tick> ticks = new ArrayList<>();
                market.runUntil(MarketFeed.START + 1_000L * second, ticks::add);
                Collections.shuffle(ticks, random);
                ticks.forEach(
                        tick -> topics.sendTo(random.nextInt(config.kafka().partitions()), tick));
            }
            Promise.assertKept(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aPartitionWithAnOpenTransactionIsNotIdleSoItsTicksAreOnTime() throws ExecutionException, InterruptedException {
        Config config = SharedBroker.config("queries: [{id: q, expression: x*y, bound: 1}]");
        Tick held = new Tick("y", MarketFeed.START, 3);
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config);
                Producer<byte[], byte[]> slow =
                        Clients.producer(config.kafka(), Map.of("transactional.id", config.name() + ".slow"))) {
            slow.initTransactions();
            slow.beginTransaction();
            slow.send(new ProducerRecord<>(Topic.TICKS.of(config.name()), 1, null, TickJson.write(held)))
                    .get();
            topics.sendTo(0, new Tick("x", MarketFeed.START, 2));
            topics.sendTo(0, new Tick("x", MarketFeed.START + 5_000, 4));
            topics.awaitStats(stats -> stats.totals().ticks() == 2);
            await().during(config.ticks().idleAfter().multipliedBy(3))
                    .atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .until(() -> topics.results().isEmpty());
            slow.commitTransaction();

            assertThat(topics.awaitRest().totals().lateTicks()).isZero();
            List<Tick> all = new ArrayList<>(topics.ticks());
            all.add(0, held);
            Promise.assertKept(topics, config.queries().get(0), all);
            Promise.assertAuditPasses(topics);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aLateTickCountsFromWhenItTookEffectAndOnlyIfItIsItsItemsNewest() {
        Config config =
                SharedBroker.config(MarketFeed.CONFIG + "  - {id: fixed, expression: fixing*MSFT, bound: 0.1%}\n");
        Tick first = new Tick("fixing", MarketFeed.START, 1);
        List<Tick> late = List.of(
                new Tick("fixing", MarketFeed.START + 20, 2),
                new Tick("fixing", MarketFeed.START + 10, 50),
                new Tick("fixing", MarketFeed.START + 30, 3));
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            topics.send(first);
            try (MarketFeed feed = new MarketFeed(topics)) {
                for (Tick tick : late) {
                    topics.awaitProgress();
                    topics.sendRaw(Topic.TICKS, tick.item(), TickJson.write(tick));
                }
                topics.awaitProgress();
                feed.pause();
            }
            assertThat(topics.awaitRest().totals().lateTicks()).isEqualTo(late.size());

            List<Result> caused = topics.results().stream().filter(Result::late).toList();
            assertThat(caused).map(Result::query).containsExactly("fixed", "fixed");
            List<Tick> effective = new ArrayList<>(topics.ticks());
            effective.add(new Tick("fixing", caused.get(0).ts(), 2));
            effective.add(new Tick("fixing", caused.get(1).ts(), 3));
            effective.sort(Comparator.comparingLong(Tick::ts));
            config.queries().forEach(query -> Promise.assertKept(topics, query, effective));
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aProducerWhoseClockIsAheadMakesNoOtherTickLateAndPastTheLimitIsADeadLetter() {
        // These ticks bear the wall clock, so the lateness must cover any pause of the machine.
        Config config = SharedBroker.config(
                MarketFeed.CONFIG + "  - {id: fixed, expression: fixing*MSFT, bound: 0.1%}\n", "ticks.lateness=4s");
        try (RunningJob job = RunningJob.start(config);
                JobTopics topics = new JobTopics(config)) {
            long start = System.currentTimeMillis();
            long ahead = start + 7_000;
            Market market = new Market(5, start);
            topics.send(new Tick("fixing", start, 1));
            market.runUntil(start, topics::send);
            for (int partition = 0; partition < config.kafka().partitions(); partition++) {
                topics.sendTo(partition, new Tick("fixing", ahead + partition, 2 + partition));
            }
            Tick tomorrow = new Tick("fixing", start + Duration.ofDays(1).toMillis(), 100);
            topics.sendRaw(Topic.TICKS, "fixing", TickJson.write(tomorrow));

            await().atMost(JobTopics.PATIENCE)
                    .pollInterval(Duration.ofMillis(10))
                    .pollInSameThread()
                    .until(() -> {
                        long now = System.currentTimeMillis();
                        market.runUntil(now, topics::send);
                        return now > ahead + 500;
                    });

            Promise.assertKept(topics);
            assertThat(topics.records(Topic.RESULTS))
                    .as("no result is ahead of the wall clock")
                    .allMatch(record ->
                            ResultJson.read(record.value()).orElseThrow().ts() <= record.timestamp());
            assertThat(topics.deadLetters()).hasSize(1);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }
}
