package io.polyband.it.gateway;

import static io.polyband.coordinator.Result.Status.OK;
import static io.polyband.coordinator.Result.Status.STALE;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.embedded.EmbeddedKafka;
import io.polyband.cli.gateway.Gateway;
import io.polyband.config.Config;
import io.polyband.config.ConfigFile;
import io.polyband.it.ChildJvm;
import io.polyband.it.Command;
import io.polyband.it.JobTopics;
import io.polyband.it.RunningJob;
import io.polyband.it.SharedBroker;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real publishers, brokers and jobs, audited against every reading that was made. Each job has one device. */
@Tag("slow")
class DeviceFailureTest {
    @TempDir
    Path folder;

    private final Pump pump = new Pump();

    @Test
    void thePythonPublisherKeepsThePromiseThroughRestartsOfTheBrokerTheGatewayAndItself() throws IOException {
        try (Mosquitto broker = new Mosquitto(folder);
                Site site = new Site(
                        folder, Pump.JOB + "gateway: {http: {listen: off}, mqtt: {url: '" + broker.url() + "'}}");
                RunningJob job = RunningJob.start(site.config);
                ChildJvm gateway = startGateway(site)) {
            String arguments = "'%s', '%s', 'pump'".formatted(broker.url(), site.job());
            gateway.awaitOutput("Reading 1 of 1");
            ChildJvm nextGateway;
            try (PythonDevice device = new PythonDevice("paho.mqtt", arguments)) {
                Runnable step = () -> pump.step(device::publish);
                runUntilOk(step, site.topics);

                broker.stop();
                Pump.runUntil(step, () -> Pump.allAre(STALE, site.topics));
                broker.start();
                runUntilOk(step, site.topics);

                gateway.kill();
                nextGateway = startGateway(site);
                Pump.runUntil(step, () -> nextGateway.output().contains("Reading 1 of 1"));
                runUntilOk(step, site.topics);
                pump.assertAuditPasses(site.topics, 0.8);
            }

            try (nextGateway;
                    PythonDevice device = new PythonDevice("paho.mqtt", arguments + ", mqtt_version='5'")) {
                // Only a will leaves a mark with a time.
                Site.until(() -> Pump.allAre(STALE, site.topics)
                        && site.ticksOf("pump.kw").stream().anyMatch(tick -> tick.isGone() && tick.ts() > 0));
                runUntilOk(() -> pump.step(device::publish), site.topics);

                assertThat(device.finish()).isZero();
                Site.until(() -> Pump.allAre(STALE, site.topics));
                pump.assertAuditPasses(site.topics, 0.8);
                assertThat(site.ticks()).hasSizeLessThan(pump.readings() / 4);
                assertThat(job.flink().checkHealth()).isEmpty();
                assertThat(nextGateway.terminate()).isZero();
            }
            Command audit = Command.run("audit", site.file);
            assertThat(audit.status()).as(audit.toString()).isZero();
        }
    }

    @Test
    void theJavaPublisherKeepsItThroughAnOutageOfTheMqttBroker() throws IOException {
        try (Mosquitto broker = new Mosquitto(folder);
                Site site = new Site(folder, Pump.JOB);
                RunningJob job = RunningJob.start(site.config);
                Gateway gateway = site.gateway("mqtt.url=" + broker.url(), "mqtt.version=3.1.1")) {
            Site.until(() -> gateway.connectedShares() == 1);
            try (Publisher publisher = Publisher.toGateway(broker.url(), site.job(), "pump")
                    .ownTimes()
                    .start()) {
                Runnable step = () -> pump.step(Pump.stamping(publisher, ""));
                runUntilOk(step, site.topics);

                broker.stop();
                Pump.runUntil(step, () -> Pump.allAre(STALE, site.topics));
                broker.start();
                runUntilOk(step, site.topics);

                assertThat(publisher.sent()).isLessThan(pump.readings() / 4);
            }
            pump.assertAuditPasses(site.topics, 0.7);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    @Test
    void theJavaPublisherKeepsItThroughAnOutageOfKafka() {
        EmbeddedKafka broker = EmbeddedKafka.start(folder, 0);
        Config config = ConfigFile.parse(Pump.JOB, List.of()).withBootstrapServers(broker.address());
        try (JobTopics topics = new JobTopics(config);
                RunningJob job = RunningJob.start(config);
                Publisher publisher = Publisher.to(broker.address(), config.name())
                        .properties(Map.of("metadata.recovery.strategy", "none"))
                        .items(List.of("pump.volts", "pump.amps", "pump.celsius"))
                        .ownTimes()
                        .start()) {
            Runnable step = () -> pump.step(Pump.stamping(publisher, "pump."));
            runUntilOk(step, topics);

            broker.close();
            Pump.run(150, step);
            broker = EmbeddedKafka.start(folder, broker.port());
            runUntilOk(step, topics);

            pump.assertAuditPasses(topics, 0.9);
            assertThat(publisher.sent()).isLessThan(pump.readings() / 4);
            assertThat(job.flink().isRunning()).isTrue();
        } finally {
            broker.close();
        }
    }

    @Test
    void thePythonPublisherLearnsItsBandsAndFormulasFromKafkaToo() throws IOException {
        try (Site site = new Site(folder, Pump.JOB);
                RunningJob job = RunningJob.start(site.config);
                PythonDevice device = new PythonDevice(
                        "confluent_kafka",
                        "'kafka://%s', '%s', 'pump'".formatted(SharedBroker.address(), site.job()))) {
            Runnable step = () -> pump.step(device::publish);
            Pump.runUntil(
                    step,
                    () -> Stream.of("pump.kw", "pump.amps", "pump.celsius", "pump.volts")
                            .allMatch(item -> site.ticksOf(item).stream().anyMatch(tick -> tick.band() > 0)));
            runUntilOk(step, site.topics);

            assertThat(device.finish()).isZero();
            pump.assertAuditPasses(site.topics, 0.5);
            assertThat(site.topics.records(Topic.TICKS))
                    .allMatch(record -> record.partition() == Utils.toPositive(Utils.murmur2(record.key())) % 4);
            assertThat(job.flink().checkHealth()).isEmpty();
        }
    }

    private static void runUntilOk(Runnable step, JobTopics topics) {
        Pump.runUntil(step, () -> Pump.allAre(OK, topics));
        Pump.run(200, step);
    }

    private ChildJvm startGateway(Site site) {
        return ChildJvm.polyband(folder, Map.of(), "gateway", site.file);
    }
}
