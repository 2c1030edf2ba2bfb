package io.polyband.it;

import static org.awaitility.Awaitility.await;

import io.polyband.cli.embedded.DataFolder;
import io.polyband.cli.embedded.EmbeddedFlink;
import io.polyband.config.Config;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.topic.Topic;
import java.nio.file.Path;

/** The real job on embedded Flink. */
public final class RunningJob implements AutoCloseable {
    private final DataFolder folder;
    private final EmbeddedFlink flink;

    private RunningJob(Config config, DataFolder folder, boolean withMessages) {
        this.folder = folder;
        Topics.ensure(config);
        if (withMessages) {
            Topics.ensure(config.kafka(), config.name(), Topic.MESSAGES);
        }
        flink = EmbeddedFlink.start(config, folder);
        flink.submit(env -> Topology.build(env, config, withMessages));
    }

    /** Creates the topics, and returns once every task runs. */
    public static RunningJob start(Config config) {
        return start(config, false);
    }

    /** Starts a job that may also write the filter's statements to a topic. */
    public static RunningJob start(Config config, boolean withMessages) {
        return start(config, DataFolder.temporary(), withMessages);
    }

    /** Starts a job that carries on from the state in a folder, if there is any, and leaves its own there. */
    public static RunningJob startIn(Path folder, Config config, boolean withMessages) {
        return start(config, DataFolder.open(folder), withMessages);
    }

    private static RunningJob start(Config config, DataFolder folder, boolean withMessages) {
        RunningJob job = new RunningJob(config, folder, withMessages);
        await().atMost(JobTopics.PATIENCE).pollInSameThread().until(() -> {
            job.flink.checkHealth().ifPresent(failure -> {
                job.close();
                throw failure;
            });
            return job.flink.isRunning();
        });
        return job;
    }

    public EmbeddedFlink flink() {
        return flink;
    }

    @Override
    public void close() {
        try (folder) {
            flink.close();
        }
    }
}
