package io.polyband.it.failure;

import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class BrokerRestartTest {
    @TempDir
    Path folder;

    private EmbeddedKafka broker;

    @BeforeEach
    void start() {
        broker = EmbeddedKafka.start(folder, 0);
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void ticksThatWaitedOutARestartOfTheBrokerAreNeitherLostNorLateUnderEitherDelivery() {
        try (JobTopics plain = new JobTopics(config("at-least-once"));
                JobTopics once = new JobTopics(config("exactly-once"));
                RunningJob plainJob = RunningJob.start(plain.config());
                RunningJob onceJob = RunningJob.start(once.config());
                MarketFeed feed = new MarketFeed(plain, once)) {
            List<JobTopics> jobs = List.of(plain, once);
            jobs.forEach(JobTopics::awaitProgress);
            once.awaitCheckpoint();

            broker.close();
            // The outage lasts for several times the silence after which a partition may be idle.
            feed.awaitMore(4_000);
            broker = EmbeddedKafka.start(folder, broker.port());

            jobs.forEach(JobTopics::awaitProgress);
            feed.pause();
            jobs.forEach(Promise::assertKept);
            assertThat(List.of(plainJob, onceJob)).allMatch(job -> job.flink().isRunning());
        }
    }

    private Config config(String delivery) {
        return ConfigFile.parse(MarketFeed.CONFIG, List.of("name=" + delivery, "kafka.delivery=" + delivery))
                .withBootstrapServers(broker.address());
    }
}
