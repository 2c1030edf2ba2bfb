package io.polyband.it.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.it.SharedBroker;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class UnresolvedNameTest {
    /** Publishes one value, and goes on until it is killed. */
    public static void main(String[] args) throws InterruptedException {
        try (Publisher publisher = Publisher.to(args[0], args[1]).start()) {
            publisher.publish("x", 7);
            System.out.println("started");
            new CountDownLatch(1).await();
        }
    }

    @Test
    void aPublisherWaitsForItsBrokersNameAsForAnyOutage(@TempDir Path folder) throws IOException {
        // With this file the process asks no name server.
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost\n");
        try (JobTopics topics = new JobTopics(SharedBroker.config("queries: []"));
                ChildJvm source = ChildJvm.start(
                        folder,
                        System.getProperty("java.class.path"),
                        Map.of(),
                        List.of(
                                "-Djdk.net.hosts.file=" + hosts,
                                "-Dsun.net.inetaddr.negative.ttl=0",
                                UnresolvedNameTest.class.getName(),
                                SharedBroker.address().replace("127.0.0.1", "broker.test"),
                                topics.config().name()))) {
            source.awaitOutput("started");
            assertThat(topics.records(Topic.TICKS)).isEmpty();

            Files.writeString(hosts, "127.0.0.1 broker.test\n");

            await().atMost(JobTopics.PATIENCE)
                    .pollInSameThread()
                    .untilAsserted(() -> assertThat(topics.json("ticks"))
                            .anyMatch(tick -> tick.path("value").asInt() == 7));
        }
    }
}
