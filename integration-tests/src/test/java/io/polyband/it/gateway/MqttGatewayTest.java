package io.polyband.it.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.polyband.cli.gateway.Gateway;
import io.polyband.device.DeviceNames;
import io.polyband.filter.Tick;
import io.polyband.it.ChildJvm;
import io.polyband.it.Programs;
import io.polyband.mqtt.MqttBroker;
import io.polyband.mqtt.MqttConnection;
import io.polyband.publisher.Publisher;
import io.polyband.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway's MQTT side, between a real Mosquitto and a real Kafka. The tests write the bands themselves. */
class MqttGatewayTest {
    @TempDir
    Path folder;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private Site site;

    @BeforeEach
    void start() throws IOException {
        site = new Site(folder, "queries: []");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void aDeviceFindsItsOwnBandsRetainedAndWhatCannotBeReadIsADeadLetter() throws IOException {
        try (Mosquitto broker = new Mosquitto(folder);
                MqttConnection devices = connect(broker)) {
            devices.await(devices.publish(up("old"), "{\"x\":1}".getBytes(UTF_8), true));
            try (Gateway gateway = connected(site.gateway("mqtt.url=" + broker.url()))) {
                devices.subscribe(DeviceNames.down(site.job(), "#"), false);
                for (String device : List.of("a", "ab")) {
                    say(devices, device, "{'ts':5,'for':900,'km/h':[1,0]}");
                    site.sendBand(device + ".km/h", device.length());
                }
                Site.until(() -> heard.stream()
                                .filter(message -> message.contains("bands"))
                                .count()
                        == 2);
                say(devices, "a", "offline");
                Site.until(() -> site.topics.deadLetters().size() == 1
                        && site.ticksOf("a.km/h").size() == 2);
                assertThat(gateway.refused()).isOne();
                assertThat(site.ticksOf("a.km/h")).extracting(Tick::isGone).containsExactly(false, true);
            }
            heard.clear();
            try (MqttConnection later = connect(broker)) {
                later.subscribe(DeviceNames.down(site.job(), "a") + "/#", false);
                Site.until(() -> heard.size() == 2);
            }

            assertThat(heard).containsExactlyInAnyOrder("{\"bands\":{\"km/h\":[1.0]}}", "{\"formulas\":{}}");
            assertThat(site.topics.deadLetters().get(0).text()).isEqualTo("offline");
            assertThat(site.ticksOf("old.x"))
                    .as("a retained reading is not one of now")
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.1.1", "5"})
    void gatewaysShareTheLoadAndTakeOverWhatTheBrokerKeptForOneThatLeft(String version) throws IOException {
        try (Mosquitto broker = new Mosquitto(folder);
                MqttConnection devices = connect(broker)) {
            String[] settings = {"mqtt.url=" + broker.url(), "mqtt.version=" + version, "mqtt.shares=2"};
            try (Gateway one = site.gateway(settings)) {
                try (Gateway other = site.gateway(settings)) {
                    Site.until(() -> one.connectedShares() == 1 && other.connectedShares() == 1);
                    count(devices, 0, 40);
                    Site.until(() -> one.taken() + other.taken() == 40);
                    assertThat(List.of(one.taken(), other.taken())).allMatch(taken -> taken > 10);
                }
                count(devices, 40, 80);
                Site.until(() -> one.connectedShares() == 2 && distinctValues() == 80);
            }
            count(devices, 80, 120);
            say(devices, "a", "{'gone':true}");

            try (Gateway third = site.gateway(settings)) {
                Site.until(() ->
                        distinctValues() == 120 && site.ticksOf("a.x").stream().anyMatch(Tick::isGone));
                assertThat(third.refused()).isZero();
            }
        }
    }

    @Test
    void afterABacklogThatFilledTheBrokersQueueTheItemsAreStaleAndAskedForAgain() throws IOException {
        try (Mosquitto broker = new Mosquitto(folder, "max_queued_messages 5");
                MqttConnection devices = connect(broker)) {
            String[] settings = {"mqtt.url=" + broker.url(), "mqtt.queue-limit=5"};
            connected(site.gateway(settings)).close();
            for (int ts = 1; ts <= 50; ts++) {
                say(devices, "a", "{'ts':%1$d,'for':900,'x':[%1$d,0]}".formatted(ts));
            }

            devices.subscribe(DeviceNames.down(site.job(), "a"), false);
            long before = System.currentTimeMillis();

            try (Gateway gateway = connected(site.gateway(settings))) {
                Site.until(() -> heard.stream().anyMatch(message -> message.matches(".*resend\":[1-9].*")));

                assertThat(gateway.taken()).isLessThan(50);
                assertThat(site.ticksOf("a.x")).anyMatch(tick -> tick.isGone() && tick.ts() >= before);
            }
        }
    }

    @Test
    void aGatewayThatCannotReachTheBrokerLeavesItsShareToOneThatCan() throws IOException {
        try (Mosquitto broker = new Mosquitto(folder);
                Gateway cutOff = site.gateway("mqtt.url=mqtt://127.0.0.1:" + ChildJvm.freePort(), "mqtt.shares=2");
                Gateway other = site.gateway("mqtt.url=" + broker.url(), "mqtt.shares=2")) {
            Site.until(() -> other.connectedShares() == 2);

            assertThat(cutOff.connectedShares()).isZero();
        }
    }

    @Test
    void withTlsPasswordsAndTheDocumentedRulesADeviceSpeaksOnlyForItself() throws IOException {
        Programs.certify(folder);
        Path own = folder.resolve("own.pem");
        Files.writeString(folder.resolve("passwords"), "gateway:g-s3cret\na:a-s3cret\nb:b-s3cret\n");
        Programs.run(folder, Programs.find("mosquitto_passwd"), "-U", "passwords");
        Files.writeString(folder.resolve("rules"), """
                pattern write polyband/%1$s/up/%%u
                pattern read polyband/%1$s/down/%%u/#
                user gateway
                topic polyband/%1$s/#
                """.formatted(site.job()));
        String options = "cafile %1$s/own.pem\ncertfile %1$s/own.pem\nkeyfile %1$s/own.key\nrequire_certificate true\n"
                + "password_file %1$s/passwords\nacl_file %1$s/rules";
        try (Mosquitto broker = new Mosquitto(folder, options.formatted(folder))) {
            String url = broker.url().replace("mqtt:", "mqtts:");
            String settings =
                    "mqtt={url: '%s', username: gateway, password: g-s3cret, ca: own.pem, certificate: own.pem, key: own.key}";
            Function<String, Publisher> loggedInAsA = device -> Publisher.toGateway(url, site.job(), device)
                    .login("a", "a-s3cret")
                    .trust(own)
                    .certificate(own, folder.resolve("own.key"))
                    .start();
            String tls = "(tls := ssl.create_default_context(cafile='%s')).load_cert_chain('%s', '%s') or tls"
                    .formatted(own, own, folder.resolve("own.key"));
            try (Gateway gateway = connected(site.gateway(settings.formatted(url)));
                    PythonDevice b = new PythonDevice(
                            "paho.mqtt",
                            "'%s', '%s', 'b', username='b', password='b-s3cret', tls=%s"
                                    .formatted(url, site.job(), tls))) {
                for (String device : List.of("c", "a")) {
                    try (Publisher publisher = loggedInAsA.apply(device)) {
                        publisher.publish("x", 1);
                    }
                }
                b.publish(Map.of("x", 1.0));
                Site.until(() ->
                        !site.ticksOf("a.x").isEmpty() && !site.ticksOf("b.x").isEmpty());

                assertThat(site.ticksOf("c.x")).isEmpty();
                assertThat(gateway.refused()).isZero();
            }
        }
    }

    private long distinctValues() {
        return site.ticksOf("a.x").stream()
                .filter(tick -> !tick.isGone())
                .map(Tick::value)
                .distinct()
                .count();
    }

    private void count(MqttConnection devices, int from, int to) throws IOException {
        for (int value = from; value < to; value++) {
            say(devices, "a", "{'x':" + value + "}");
        }
    }

    private void say(MqttConnection devices, String device, String message) throws IOException {
        devices.await(devices.publish(up(device), message.replace('\'', '"').getBytes(UTF_8), false));
    }

    private String up(String device) {
        return DeviceNames.up(site.job(), device);
    }

    private MqttConnection connect(Mosquitto broker) throws IOException {
        return MqttConnection.open(
                MqttBroker.at(broker.url(), MqttBroker.Version.V5, null, null, Tls.DEFAULT),
                new MqttConnection.Session("test" + System.nanoTime(), false, Duration.ofMinutes(1), null),
                Runnable::run,
                delivery -> {
                    delivery.acknowledge().run();
                    heard.add(new String(delivery.payload(), UTF_8));
                });
    }

    private static Gateway connected(Gateway gateway) {
        Site.until(() -> gateway.connectedShares() == 1);
        return gateway;
    }
}
