package io.polyband.it.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.EmbeddedFlink;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.it.JobTopics;
import io.polyband.it.SharedBroker;
import io.polyband.job.PolybandJob;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.topic.Clients;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The whole job on embedded Flink at parallelism 2, with what a test needs to feed and read its views. */
final class ViewJob implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String yaml;
    private final List<String> overrides;
    private final Config config;
    private final DataFolder folder = DataFolder.temporary();
    private final Producer<byte[], byte[]> producer;
    private final JobTopics topics;
    private EmbeddedFlink flink;

    /** Creates the topics, but does not start the job. */
    ViewJob(String name, String yaml) {
        this.yaml = yaml;
        overrides =
                List.of("name=" + name, "kafka.bootstrap-servers=" + SharedBroker.address(), "ticks.idle-after=300ms");
        config = ConfigFile.parse(yaml, overrides);
        PolybandJob.check(config);
        Topics.createInputs(config);
        topics = new JobTopics(config);
        Topics.ensure(config);
        producer = Clients.producer(config.kafka(), Map.of());
    }

    void start(String... moreOverrides) {
        producer.flush();
        Config now = ConfigFile.parse(
                yaml,
                Stream.concat(overrides.stream(), Stream.of(moreOverrides)).toList());
        flink = EmbeddedFlink.start(now, folder);
        flink.submit(env -> Topology.build(env, now, false));
    }

    void stopWithSavepoint() {
        flink.stopWithSavepoint();
        cancel();
    }

    /** Ends the job without saving its state. */
    void cancel() {
        flink.close();
        flink = null;
    }

    void send(String topic, String key, String record) {
        send(topic, System.currentTimeMillis(), key, record);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the test's own assertions.
    void send(String topic, long writtenAt, String key, String record) {
        producer.send(new ProducerRecord<>(
                topic, null, writtenAt, key.getBytes(StandardCharsets.UTF_8), record.getBytes(StandardCharsets.UTF_8)));
    }

    /** Sends an event to the first view's topic. */
    void mention(long ts, String user) {
        send(config.views().get(0).events().topic(), user, "{\"user\":\"" + user + "\",\"ts\":" + ts + "}");
    }

    /** Waits for a record, and returns the first that matches. */
    JsonNode awaitRecord(Topic topic, Predicate<JsonNode> wanted) {
        return awaitRecord(topic, () -> {}, wanted);
    }

    /** The same, doing something again and again meanwhile. */
    JsonNode awaitRecord(Topic topic, Runnable meanwhile, Predicate<JsonNode> wanted) {
        return await().pollInSameThread()
                .atMost(JobTopics.PATIENCE)
                .until(
                        () -> {
                            meanwhile.run();
                            return read(topic).stream().filter(wanted).findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    JsonNode awaitEnd(String view, long windowEnd) {
        return awaitRecord(
                Topic.ENRICHED,
                record -> is(record, "end", view) && record.get("windowEnd").longValue() == windowEnd);
    }

    /** The view's records of one kind so far. */
    List<JsonNode> enriched(String kind, String view) {
        return read(Topic.ENRICHED).stream()
                .filter(record -> is(record, kind, view))
                .toList();
    }

    List<JsonNode> rows(String view, long windowEnd) {
        return enriched("row", view).stream()
                .filter(row -> row.get("windowEnd").longValue() == windowEnd)
                .toList();
    }

    private static boolean is(JsonNode record, String kind, String view) {
        return record.get("kind").asText().equals(kind)
                && record.get("view").asText().equals(view);
    }

    /** Waits until a topic that is not the job's own has so many records, and returns them. */
    List<ConsumerRecord<byte[], byte[]>> awaitRecords(String topic, int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (Follower follower = Follower.fromStart(config.kafka(), topic)) {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(JobTopics.PATIENCE)
                    .until(() -> {
                        follower.poll(Duration.ofMillis(50)).forEach(records::add);
                        return records.size() >= count;
                    });
        }
        return records;
    }

    /** Waits until the view has sent so many events, and returns them. */
    List<JsonNode> awaitEvents(String view, int count) {
        return await().pollInSameThread()
                .atMost(JobTopics.PATIENCE)
                .until(() -> enriched("event", view), events -> events.size() >= count);
    }

    List<JsonNode> read(Topic topic) {
        if (flink != null) {
            assertThat(flink.checkHealth()).isEmpty();
        }
        return topics.records(topic).stream()
                .map(record -> parse(record.value()))
                .toList();
    }

    static JsonNode parse(byte[] record) {
        try {
            return JSON.readTree(record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try (folder;
                producer;
                topics) {
            if (flink != null) {
                flink.close();
            }
        }
    }
}
