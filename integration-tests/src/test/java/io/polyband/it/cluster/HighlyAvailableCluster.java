package io.polyband.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.polyband.it.ChildJvm;
import io.polyband.it.HttpGet;
import io.polyband.it.JobTopics;
import io.polyband.it.RestApi;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** ZooKeeper, two JobManagers and two TaskManagers, each on a host of its own. Either TaskManager can carry all jobs. */
final class HighlyAvailableCluster {
    private static final int ZOOKEEPER_PORT = 2181;
    private static final int REST_PORT = 8081;
    private static final int METRICS_PORT = 9249;

    /** A JobManager or a TaskManager. */
    record Server(Network.Host host, ChildJvm process) {
        String metrics() {
            return HttpGet.of(URI.create("http://" + host.address() + ":" + METRICS_PORT + "/metrics"))
                    .body();
        }
    }

    final Server leader;
    final Server standby;
    final List<Server> taskManagers = new ArrayList<>();
    final RestApi rest;

    private final Distribution distribution;
    private final Network network;
    private final Path checkpoints;
    private final String availability;

    HighlyAvailableCluster(Distribution distribution, Network network, Path shared) throws IOException {
        this.distribution = distribution;
        this.network = network;
        checkpoints = shared.resolve("checkpoints");
        Network.Host keeper = network.add();
        distribution
                .node("zookeeper", keeper.launcher(), "")
                .startZooKeeper(ZOOKEEPER_PORT)
                .awaitOutput("binding to port");
        availability = """
                high-availability.type: zookeeper
                high-availability.zookeeper.quorum: %s:%d
                high-availability.zookeeper.client.session-timeout: 12s
                high-availability.storageDir: %s
                """.formatted(
                        keeper.address(), ZOOKEEPER_PORT, shared.resolve("ha").toUri());
        leader = start(Distribution.Node::startJobManager);
        leader.process().awaitOutput("was granted leadership");
        taskManagers.add(start(Distribution.Node::startTaskManager));
        taskManagers.add(start(Distribution.Node::startTaskManager));
        standby = start(Distribution.Node::startJobManager);
        rest = new RestApi(standby.host().address(), REST_PORT);
        awaitTaskManagers();
    }

    /** From a host that knows how to find the leader, but not where checkpoints go. */
    void submit(Path config) throws IOException {
        ChildJvm command = distribution
                .node("client", List.of(), availability)
                .flink(Map.of(), "run", "-d", JobJar.PATH.toString(), config.toString());
        assertThat(command.awaitExit()).withFailMessage(command::output).isZero();
    }

    /** Waits until both are registered, and returns the one with the most work. */
    Server awaitTaskManagers() {
        Map<String, Integer> taken = await().atMost(JobTopics.PATIENCE)
                .ignoreExceptions()
                .until(rest::slotsTaken, registered -> registered.size() == taskManagers.size());
        return Collections.max(
                taskManagers,
                Comparator.comparing(server -> taken.get(server.host().port())));
    }

    Path checkpoints() {
        return checkpoints;
    }

    private Server start(Function<Distribution.Node, ChildJvm> role) throws IOException {
        Network.Host host = network.add();
        String options = availability + """
                jobmanager.rpc.address: %1$s
                rest.address: %1$s
                taskmanager.host: %1$s
                taskmanager.resource-id: %2$s
                taskmanager.load-balance.mode: SLOTS
                heartbeat.interval: 2s
                heartbeat.timeout: 12s
                execution.checkpointing.dir: %3$s
                metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
                """.formatted(host.address(), host.port(), checkpoints.toUri());
        return new Server(host, role.apply(distribution.node(host.address(), host.launcher(), options)));
    }
}
