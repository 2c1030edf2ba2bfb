package io.polyband.it.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.polyband.cli.Main;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.coordinator.Result;
import io.polyband.it.ChildJvm;
import io.polyband.it.JobTopics;
import io.polyband.topic.Clients;
import io.polyband.topic.Topic;
import io.polyband.view.lookup.LoopbackServer;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;

/** The run behind the kept data folders: the {@link Fixture}'s, with a view. Nothing here may change. */
final class FolderFixture {
    static final String NAME = "kept";
    static final long MINUTE = 60_000;
    static final String ANSWER = "{\"followers\": 12088}";

    /** The view's first window has these keys, which use up five of the eight requests that it may ever make. */
    static final List<String> KNOWN_USERS = List.of("a", "b", "c", "d", "e");

    private static final String MENTIONS = "mentions";

    private FolderFixture() {}

    /**
     * Runs some version's {@code polyband run}, and packs the folder that it leaves. The arguments are that version's class
     * path, {@code stopped} or {@code killed}, the delivery, the view's {@code emit}, and the archive to write.
     */
    public static void main(String[] args) throws IOException, ExecutionException, InterruptedException {
        Path work = Files.createTempDirectory("kept-");
        int port = ChildJvm.freePort();
        try (LoopbackServer service = new LoopbackServer()) {
            service.answer(200, ANSWER);
            Path file = Files.writeString(work.resolve("job.yaml"), yaml(args[2], args[3], service));
            List<String> command = List.of(
                    Main.class.getName(),
                    "run",
                    file.toString(),
                    "--data-dir=" + work.resolve("data"),
                    "--kafka-port=" + port,
                    "--set=ticks.idle-after=1h",
                    "--set=flink.execution.checkpointing.interval=10s",
                    // A checkpoint names its other files by their absolute paths, so it is to have none.
                    "--set=flink.execution.checkpointing.data-inline-threshold=1mb");
            try (ChildJvm run = ChildJvm.start(work, args[0], Map.of(), command)) {
                run.awaitOutput("is running");
                feed(ConfigFile.read(file, List.of()).withBootstrapServers("127.0.0.1:" + port));
                if (args[1].equals("killed")) {
                    run.kill();
                } else {
                    assertThat(run.terminate()).isZero();
                }
            }
        }
        try (FileSystem archive = FileSystems.newFileSystem(Path.of(args[4]), Map.of("create", "true"))) {
            copy(work.resolve("data"), archive.getPath("/"));
        }
    }

    static String yaml(String delivery, String emit, LoopbackServer service) {
        return Fixture.CONFIG + """
            name: %s
            kafka: {delivery: %s, partitions: %d}
            views:
              - id: users
                events: {topic: %s, key: /user, ts: /ts}
                window: {size: 3m, slide: 1m}
                emit: %s
                budget: 5
                deadline: 1m
                lookup: {http: {url: "%s/{key}"}, fields: {followers: /followers}, rate-limit: 8/876000h, timeout: 1m}
            """.formatted(NAME, delivery, Fixture.PARTITIONS, MENTIONS, emit, service.url());
    }

    static void unpack(Path kept, Path to) throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(kept)) {
            copy(archive.getPath("/"), to);
        }
    }

    /** Mentions these users in the window that ends after so many minutes, and then a and b in the next. Returns its rows. */
    static List<JsonNode> closeWindow(JobTopics topics, int minutes, List<String> users) {
        long end = Fixture.START + minutes * MINUTE;
        try (Producer<byte[], byte[]> producer =
                Clients.producer(topics.config().kafka(), Map.of())) {
            users.forEach(user -> mention(producer, 0, user, end - 1));
            mention(producer, 0, "a", end + 2_000);
            mention(producer, 1, "b", end + 2_000);
        }
        await().atMost(JobTopics.PATIENCE)
                .pollInSameThread()
                .until(() -> !enriched(topics, "end", minutes).isEmpty());
        return enriched(topics, "row", minutes);
    }

    /** The view's records of one kind, for the window that ends after so many minutes. */
    static List<JsonNode> enriched(JobTopics topics, String kind, int minutes) {
        return topics.json("enriched").stream()
                .filter(record -> record.path("kind").asText().equals(kind))
                .filter(record -> record.path("windowEnd").asLong() == Fixture.START + minutes * MINUTE)
                .toList();
    }

    /** The last ten steps come after a checkpoint, so that a kill leaves results that the restore must void. */
    private static void feed(Config config) throws ExecutionException, InterruptedException {
        try (JobTopics topics = new JobTopics(config)) {
            keepRecordsForEver(config);
            topics.sendRaw(Topic.QUERIES, "live", Fixture.LIVE_QUERY);
            Fixture.send(topics, 0, Fixture.SAVED_STEPS - 11);
            closeWindow(topics, 1, KNOWN_USERS);
            topics.awaitResult("live", Result::hasValue);
            Fixture.send(topics, Fixture.SAVED_STEPS - 11, Fixture.SAVED_STEPS - 10);
            topics.awaitCheckpoint();
            Fixture.send(topics, Fixture.SAVED_STEPS - 10, Fixture.SAVED_STEPS);
            long clock = Fixture.START + 100L * (Fixture.SAVED_STEPS - 1) - 1_001;
            topics.awaitStats(stats -> stats.time() >= clock);
        }
    }

    private static void keepRecordsForEver(Config config) throws ExecutionException, InterruptedException {
        AlterConfigOp forEver = new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET);
        try (Admin admin = Clients.admin(config.kafka())) {
            for (String topic : admin.listTopics().names().get()) {
                admin.incrementalAlterConfigs(
                                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(forEver)))
                        .all()
                        .get();
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the wait for its window.
    private static void mention(Producer<byte[], byte[]> producer, int partition, String user, long ts) {
        String event = "{\"user\":\"%s\",\"ts\":%d}".formatted(user, ts);
        producer.send(new ProducerRecord<>(MENTIONS, partition, null, event.getBytes(UTF_8)));
    }

    /** Leaves out RocksDB's working files, and Kafka's indexes, which are large and which the broker builds again. */
    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = from.relativize(file).toString();
                if (!name.matches("\\.polyband-scratch/.*|.*\\.(time)?index")) {
                    Files.createDirectories(to.resolve(name).getParent());
                    Files.copy(file, to.resolve(name));
                }
            }
        }
    }
}
