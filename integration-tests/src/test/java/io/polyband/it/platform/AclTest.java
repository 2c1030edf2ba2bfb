package io.polyband.it.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.polyband.cli.dashboard.Dashboard;
import io.polyband.config.Config;
import io.polyband.it.ChildJvm;
import io.polyband.it.Command;
import io.polyband.it.HttpGet;
import io.polyband.it.JobFile;
import io.polyband.it.JobTopics;
import io.polyband.it.MarketFeed;
import io.polyband.it.Promise;
import io.polyband.it.RunningJob;
import io.polyband.it.SecureBroker;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Jobs and commands over TLS, with the rights that the manual lists, and with fewer. */
@Tag("slow")
class AclTest {
    private static final String JOB = """
            ticks: {lateness: 1s, idle-after: 300ms}
            queries: [{id: q, expression: x, bound: 1, alerts: [{name: high, above: 5}]}]
            """;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path folder;

    private static SecureBroker broker;

    @BeforeAll
    static void start() throws IOException {
        broker = new SecureBroker(folder.resolve("kafka"), "127.0.0.1");
    }

    @AfterAll
    static void stop() {
        if (broker != null) {
            broker.close();
        }
    }

    private static JobFile as(String user, String name, String yaml) throws IOException {
        Path file = folder.resolve(name + "-" + user + ".yaml");
        return new JobFile(Files.writeString(file, "name: " + name + "\n" + yaml + broker.section(user)));
    }

    private static String succeed(Object... arguments) {
        Command command = Command.run(arguments);
        assertThat(command.status()).as(command.err()).isZero();
        return command.out();
    }

    @Test
    void eachPrincipalCanDoItsWorkWithExactlyTheDocumentedAcls() throws Exception {
        int port = ChildJvm.freePort();
        String yaml = JOB + "results: {latest: true}\ngateway: {http: {listen: '127.0.0.1:" + port + "'}}\n";
        broker.grant(SecureBroker.documented("exact", "exact-input"));
        Path reader = as("reader", "exact", yaml).file();
        Config producer = as("producer", "exact", yaml).config();
        try (RunningJob job = RunningJob.start(as("job", "exact", yaml).config("kafka.delivery=exactly-once"));
                JobTopics topics =
                        new JobTopics(as(SecureBroker.ADMIN, "exact", yaml).config());
                Dashboard dashboard = Dashboard.start(new JobFile(reader).config(), 0);
                ChildJvm gateway = ChildJvm.polyband(
                        folder,
                        Map.of(),
                        "gateway",
                        as("gateway", "exact", yaml).file())) {
            succeed("query", "add", as("editor", "exact", yaml).file(), "all", "x + y + pump.z", "--bound=3");
            succeed(
                    "feed",
                    as("producer", "exact", yaml).file(),
                    Files.writeString(
                            folder.resolve("x.csv"), "ts,item,value\n" + System.currentTimeMillis() + ",x,7\n"));
            gateway.awaitOutput(":" + port);
            try (Publisher direct = Publisher.to(producer.kafka().bootstrapServers(), "exact")
                            .properties(producer.kafka().properties())
                            .start();
                    Publisher device = Publisher.toGateway("http://127.0.0.1:" + port, "exact", "pump")
                            .start()) {
                direct.publish("y", 20);
                device.publish("z", 300);
                JobFile.awaitValue(topics, "all", 327);
            }

            await().atMost(JobTopics.PATIENCE).ignoreExceptions().untilAsserted(() -> {
                assertThat(succeed("snapshot", reader)).contains("\nq,7,", "high: yes");
                assertThat(succeed("items", reader)).contains("pump.z");
                assertThat(HttpGet.of(dashboard.address().resolve("/healthz")).status())
                        .isEqualTo(200);
            });
            assertThat(succeed("audit", reader)).contains("checked");
            assertThat(Command.run("query", "remove", reader, "all").status()).isNotZero();
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void aReleasedJobThatMayCreateNoTopicAndJoinNoGroupRunsWithWarnings() throws IOException {
        Config config = as(SecureBroker.ADMIN, "released", JOB).config();
        Topic[] released = {
            Topic.TICKS, Topic.QUERIES, Topic.BANDS, Topic.RESULTS, Topic.ENRICHED, Topic.DEAD_LETTERS, Topic.STATS
        };
        Topics.ensure(config.kafka(), "released", released);
        broker.grant(Stream.of(released)
                .flatMap(topic -> Stream.of(AclOperation.READ, AclOperation.WRITE)
                        .map(operation -> SecureBroker.acl("job", ResourceType.TOPIC, topic.of("released"), operation)))
                .toList());
        Path file = as("job", "released", JOB + "flink: {execution.checkpointing.interval: 200ms}\n")
                .file();
        try (ChildJvm run = ChildJvm.polyband(
                folder, Map.of(), "run", file, "--port=0", "--data-dir=" + folder.resolve("released"))) {
            run.awaitOutput("The job");
            for (int value : List.of(7, 70)) {
                succeed(
                        "feed",
                        file,
                        Files.writeString(
                                folder.resolve("r.csv"), "ts,item,value\n" + value * 1_000L + ",x," + value + "\n"));
                await().atMost(JobTopics.PATIENCE)
                        .untilAsserted(() ->
                                assertThat(Command.run("snapshot", file).out()).contains("\nq," + value + ","));
                run.awaitOutput("Offsets cannot be committed to the group released.job");
            }

            assertThat(run.output())
                    .contains(
                            "warning: released.alerts cannot be created",
                            "warning: released.item-states cannot be created")
                    .doesNotContain("restarts", broker.password());
        }
    }

    @Test
    void aWebhookIsRefusedIfTheJobMayNotWriteItsAlerts() throws IOException {
        Topics.ensure(as(SecureBroker.ADMIN, "mute", JOB).config());
        broker.grant(List.of(SecureBroker.acl("job", ResourceType.TOPIC, "mute.*", AclOperation.READ)));
        Config config = as("job", "mute", JOB).config("alerts.webhook.url=http://127.0.0.1:" + ChildJvm.freePort());

        assertThatThrownBy(() -> Topology.build(new StreamExecutionEnvironment(), config, false))
                .hasMessage("alerts.webhook needs the right to write mute.alerts");
    }

    @Test
    void transactionalIdsStopMultiplyingOnceTheJobMayReadItsResults() throws Exception {
        broker.grant(SecureBroker.documented("pool", "pool-input").stream()
                .filter(acl -> acl.entry().operation() != AclOperation.READ)
                .toList());
        broker.grant(Stream.of(Topic.TICKS, Topic.QUERIES, Topic.BANDS, Topic.STATS)
                .map(topic -> SecureBroker.acl("job", ResourceType.TOPIC, topic.of("pool"), AclOperation.READ))
                .toList());
        String[] options = {"kafka.delivery=exactly-once", "flink.execution.checkpointing.interval=200ms"};
        Config config = as("job", "pool", MarketFeed.CONFIG).config(options);
        try (Admin admin = broker.admin();
                JobTopics topics = new JobTopics(
                        as(SecureBroker.ADMIN, "pool", MarketFeed.CONFIG).config(options));
                MarketFeed feed = new MarketFeed(topics)) {
            Callable<Long> ids = () -> admin.listTransactions().all().get().stream()
                    .filter(transaction -> transaction.transactionalId().startsWith("pool.results"))
                    .count();
            try (RunningJob job = RunningJob.startIn(folder.resolve("pool"), config, false)) {
                await().atMost(JobTopics.PATIENCE).until(ids, count -> count > 20);
                job.flink().stopWithSavepoint();
            }
            broker.grant(SecureBroker.documented("pool", "pool-input"));
            long before = ids.call();
            try (RunningJob job = RunningJob.startIn(folder.resolve("pool"), config, false)) {
                for (int checkpoint = 0; checkpoint < 12; checkpoint++) {
                    feed.awaitMore(20);
                    topics.awaitCheckpoint();
                }
                feed.pause();

                Promise.assertKept(topics);
                assertThat(ids.call() - before).isLessThanOrEqualTo(8);
                assertThat(job.flink().checkHealth()).isEmpty();
            }
        }
    }
}
