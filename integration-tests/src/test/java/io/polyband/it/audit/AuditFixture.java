package io.polyband.it.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.it.Command;
import io.polyband.it.JobTopics;
import io.polyband.it.SharedBroker;
import io.polyband.it.TopicAdmin;
import io.polyband.query.Bound;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Writes a job's topics by hand, and audits them as a user would. */
abstract class AuditFixture {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String ONE_QUERY = "queries: [{id: q, expression: x, bound: 1}]\n";
    static final String SUM = "queries: [{id: q, expression: x + y, bound: 1}]\n";
    static final long MINUTE = 60_000;
    static final long START = 1_739_457_000_000L;

    @TempDir
    Path folder;

    Path file;
    Config config;
    JobTopics topics;

    @AfterEach
    void closeTopics() {
        if (topics != null) {
            topics.close();
        }
    }

    record Audited(int status, String out, String err, JsonNode json) {
        /** The given fields of each element of an array, with spaces between them. */
        List<String> rows(String array, String... fields) {
            List<String> rows = new ArrayList<>();
            json.get(array)
                    .forEach(element -> rows.add(Stream.of(fields)
                            .map(field -> element.path(field).asText())
                            .collect(Collectors.joining(" "))));
            return rows;
        }
    }

    Audited audit(Object... flags) throws IOException {
        topics.flush();
        Command command = Command.run(
                Stream.concat(Stream.of("audit", file), Stream.of(flags)).toArray());
        assertThat(command.out().lines()).as(command.err()).hasSize(1);
        return new Audited(command.status(), command.out(), command.err(), JSON.readTree(command.out()));
    }

    void configure(String yaml) throws IOException {
        String broker = "bootstrap-servers: '" + SharedBroker.address() + "'";
        String withBroker = yaml.contains("kafka: {")
                ? yaml.replace("kafka: {", "kafka: {" + broker + ", ")
                : "kafka: {" + broker + "}\n" + yaml;
        file = Files.writeString(
                folder.resolve("job.yaml"), "name: " + SharedBroker.config(yaml).name() + "\n" + withBroker);
        config = ConfigFile.read(file, List.of());
        topics = new JobTopics(config);
    }

    /** Writes an ok result with an error of 1. */
    void publish(String query, long ts, double value, String moreFields) {
        send(
                Topic.RESULTS,
                query,
                "{'query':'%s','ts':%d,'value':%s,'error':1,'status':'ok'%s}".formatted(query, ts, value, moreFields));
    }

    void reach(long ts, long run) {
        send(Topic.STATS, "job", "{'ticks':1,'ts':%d,'run':%d}".formatted(ts, run));
    }

    void send(Topic topic, String key, String json) {
        topics.sendRaw(topic, key, json.replace('\'', '"').getBytes(UTF_8));
    }

    /** Writes a record without a key. */
    void write(String topic, int partition, Long writtenAt, String json)
            throws ExecutionException, InterruptedException {
        try (Producer<byte[], byte[]> producer = Clients.producer(config.kafka(), Map.of())) {
            byte[] value = json.replace('\'', '"').getBytes(UTF_8);
            producer.send(new ProducerRecord<>(topic, partition, writtenAt, null, value))
                    .get();
        }
    }

    void delete(Topic topic, int partition, long beforeOffset) {
        topics.flush();
        new TopicAdmin(config).delete(topic, partition, beforeOffset);
    }

    static String digest(String expression) {
        return ",'digest':'" + Digest.of(Query.of("any", expression, Bound.absolute(1))) + "'";
    }
}
