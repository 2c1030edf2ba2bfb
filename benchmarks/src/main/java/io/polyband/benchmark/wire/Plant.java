package io.polyband.benchmark.wire;

import io.polyband.benchmark.speed.Run;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.config.GatewaySettings;
import io.polyband.coordinator.Result;
import io.polyband.job.Topology;
import io.polyband.provision.Topics;
import io.polyband.record.ResultJson;
import io.polyband.topic.Follower;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;

/** A running job over pumps, and the file from which its gateway starts. */
final class Plant implements AutoCloseable {
    final Path file;
    final Config config;
    final Run job;

    Plant(Path folder, String name, String kafka, String mqtt)
            throws IOException, InterruptedException, ExecutionException {
        file = Files.writeString(folder.resolve(name + ".yaml"), """
                name: %s
                kafka: {bootstrap-servers: "%s"}
                gateway: {http: {listen: %d}, mqtt: {url: "%s"}}
                %s""".formatted(
                        name, kafka, Meter.freePort(), mqtt, SimulatedPump.QUERIES));
        config = ConfigFile.read(file, List.of());
        Topics.ensure(config);
        job = new Run(config, env -> Topology.build(env, config, false));
        job.awaitRunning();
    }

    GatewaySettings gatewaySettings() {
        return ConfigFile.readGateway(file, List.of());
    }

    int httpPort() {
        return Objects.requireNonNull(gatewaySettings().http()).listen().getPort();
    }

    /** For each query, the share of the time from its first result to {@code end} in which it was ok. */
    Map<String, Double> okShares(long end) {
        return Follower.readAll(config.kafka(), Topic.RESULTS.of(config.name())).stream()
                .flatMap(record -> ResultJson.read(record.value()).stream())
                .filter(result -> result.ts() < end)
                .collect(Collectors.groupingBy(
                        Result::query,
                        Collectors.collectingAndThen(Collectors.toList(), results -> okShare(results, end))));
    }

    @Override
    public void close() {
        job.close();
    }

    private static double okShare(List<Result> results, long end) {
        long ok = 0;
        for (int index = 0; index < results.size(); index++) {
            long until = index + 1 < results.size() ? results.get(index + 1).ts() : end;
            ok += results.get(index).status() == Result.Status.OK
                    ? until - results.get(index).ts()
                    : 0;
        }
        return (double) ok / (end - results.get(0).ts());
    }
}
