package io.polyband.benchmark.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.filter.Tick;
import io.polyband.provision.Topics;
import io.polyband.query.Query;
import io.polyband.topic.Clients;
import io.polyband.topic.TickWriter;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;

/** A broker in a process of its own, so that the CPU time measured is the job's alone. It ends with its input. */
public final class Broker implements AutoCloseable {
    private final Process process;
    private final String address;

    public Broker() throws IOException {
        process = ChildJvm.start("1g", Broker.class);
        address = Objects.requireNonNull(process.inputReader(UTF_8).readLine(), "the broker did not start");
    }

    public static void main(String[] args) throws IOException {
        try (DataFolder folder = DataFolder.temporary();
                EmbeddedKafka kafka = EmbeddedKafka.start(folder.kafka(), 0)) {
            System.out.println(kafka.address());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    public String address() {
        return address;
    }

    Config config(String job, List<Query> queries) {
        return config(address, job, queries);
    }

    /** The same job with further Flink options. */
    public static Config withOptions(Config config, Map<String, String> options) {
        Map<String, String> flink = new HashMap<>(config.flink());
        flink.putAll(options);
        return new Config(
                config.name(),
                config.kafka(),
                flink,
                config.ticks(),
                config.results(),
                config.bands(),
                config.definitions(),
                config.tables(),
                config.queries(),
                config.views());
    }

    /** The job that every case runs: parallelism 2, and a checkpoint every five seconds. Settings are as for {@code --set}. */
    public static Config config(String address, String job, List<Query> queries, String... settings) {
        Config base = ConfigFile.parse("""
                name: %s
                kafka: {bootstrap-servers: "%s"}
                flink: {parallelism.default: 2, execution.checkpointing.interval: 5s, restart-strategy.type: none}
                queries: []
                """.formatted(job, address), List.of(settings));
        return base.withQueries(queries);
    }

    public static void fill(Config config, Iterator<Tick> ticks) {
        Topics.ensure(config);
        try (TickWriter writer = new TickWriter(config.kafka(), config.name())) {
            ticks.forEachRemaining(writer::send);
        }
    }

    /** Empties what the job writes, and leaves the ticks. */
    static void clearOutput(Config config) throws InterruptedException, ExecutionException {
        try (Admin admin = Clients.admin(config.kafka())) {
            List<String> topics = EnumSet.of(Topic.RESULTS, Topic.BANDS, Topic.STATS).stream()
                    .map(topic -> topic.of(config.name()))
                    .toList();
            admin.deleteTopics(topics).all().get();
            while (admin.listTopics().names().get().stream().anyMatch(topics::contains)) {
                Thread.sleep(20);
            }
        }
        Topics.ensure(config);
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
