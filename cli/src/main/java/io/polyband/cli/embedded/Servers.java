package io.polyband.cli.embedded;

import io.polyband.config.Config;
import io.polyband.provision.Topics;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** All that a job needs in this process: Flink, a broker unless one is configured, and the topics. */
public final class Servers implements AutoCloseable {
    private final Config config;
    private final @Nullable EmbeddedKafka kafka;
    private final EmbeddedFlink flink;

    private Servers(Config config, @Nullable EmbeddedKafka kafka, EmbeddedFlink flink) {
        this.config = config;
        this.kafka = kafka;
        this.flink = flink;
    }

    /** Starts Kafka and Flink side by side. */
    public static Servers start(Config config, DataFolder folder, int kafkaPort, PrintWriter err) {
        CompletableFuture<EmbeddedFlink> flink =
                CompletableFuture.supplyAsync(() -> EmbeddedFlink.start(config, folder));
        EmbeddedKafka kafka = null;
        try {
            kafka = config.kafka().bootstrapServers() == null
                    ? EmbeddedKafka.startForRun(folder.kafka(), kafkaPort)
                    : null;
            Config connected = kafka == null ? config : config.withBootstrapServers(kafka.address());
            if (kafka != null) {
                Topics.createInputs(connected);
            }
            Topics.ensure(connected)
                    .forEach(topic -> topic.warnings().forEach(warning -> err.println("warning: " + warning)));
            return new Servers(connected, kafka, flink.join());
        } catch (RuntimeException e) {
            flink.thenAccept(EmbeddedFlink::close)
                    .exceptionally(ignored -> null)
                    .join();
            if (kafka != null) {
                kafka.close();
            }
            throw e instanceof CompletionException && e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The configuration, with the broker that is in use. */
    public Config config() {
        return config;
    }

    public EmbeddedFlink flink() {
        return flink;
    }

    @Override
    public void close() {
        try (kafka) {
            flink.close();
        }
    }
}
