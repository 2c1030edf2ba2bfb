package io.polyband.publisher;

import io.polyband.device.DeviceNames;
import io.polyband.filter.SourceFilter;
import io.polyband.input.BadInputException;
import io.polyband.mqtt.MqttBroker;
import io.polyband.outlet.GatewayLink;
import io.polyband.outlet.HttpCarrier;
import io.polyband.outlet.KafkaLink;
import io.polyband.outlet.Link;
import io.polyband.outlet.MqttCarrier;
import io.polyband.outlet.Outlet;
import io.polyband.tls.Tls;
import io.polyband.topic.KafkaSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends an item's value only when it leaves its band, and a heartbeat now and then. Until a band arrives it sends every
 * change. After records were lost it sends every item again. It also computes the job's definitions that are
 * {@code at: source}.
 *
 * <pre>{@code
 * try (Publisher pump = Publisher.toGateway("mqtt://broker:1883", "plant", "pump7").start()) {
 *     pump.publish(Map.of("volts", 229.8, "amps", 12.1));
 * }
 * }</pre>
 *
 * <p>Thread-safe. An item must have one publisher at a time.
 */
public final class Publisher implements AutoCloseable {
    /** Longer than the others, since the broker's last will tells sooner of a device that has gone. */
    private static final Duration MQTT_HEARTBEAT = Duration.ofMinutes(1);

    private final Outlet outlet;

    private Publisher(Outlet outlet) {
        this.outlet = outlet;
    }

    /** Begins a publisher that speaks to Kafka, for the job with this {@code name}. */
    public static Builder to(String bootstrapServers, String job) {
        return new Builder(bootstrapServers, job, null);
    }

    /**
     * Begins a publisher that speaks to a gateway. It publishes channels, and the job knows each as {@code DEVICE.CHANNEL}.
     *
     * @param url the gateway's, with {@code http} or {@code https}, or its broker's, with {@code mqtt} or {@code mqtts}
     */
    public static Builder toGateway(String url, String job, String device) {
        return new Builder(url, job, device);
    }

    /** Publishes an item's value as of now. NaN says that it has none. */
    public void publish(String item, double value) {
        publish(Map.of(item, value));
    }

    /** Publishes readings that were made together, so that no formula sees some without the others. */
    public void publish(Map<String, Double> values) {
        checked(() -> outlet.publish(values));
    }

    /** Publishes a value with a time of its own, in epoch milliseconds. One that is out of time order is refused. */
    public void publish(String item, long ts, double value) {
        publish(ts, Map.of(item, value));
    }

    /** Publishes readings that were made together, with their time. */
    public void publish(long ts, Map<String, Double> values) {
        checked(() -> outlet.publish(values, ts));
    }

    /** Says that no value before {@code ts} will follow, which keeps heartbeats going through a gap. */
    public void advanceTo(long ts) {
        outlet.advanceTo(ts);
    }

    /** How many values have been sent, heartbeats included. */
    public long sent() {
        return outlet.sent();
    }

    /**
     * Waits for what has been sent, and throws if it did not arrive. With {@link Builder#ownTimes} it also throws if any
     * earlier record was lost. The items turn stale when their time of validity runs out, or at once if they go to a
     * gateway on the wall clock.
     */
    @Override
    public void close() {
        outlet.close();
    }

    private static void checked(Runnable step) {
        try {
            step.run();
        } catch (BadInputException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** A publisher's options. One that does not go with the address is refused. */
    public static final class Builder {
        private final String address;
        private final String job;
        private final @Nullable String device;
        private Map<String, String> properties = Map.of();
        private Set<String> items = Set.of();
        private @Nullable Duration heartbeat;
        private boolean recorded;
        private @Nullable String username;
        private @Nullable String secret;
        private MqttBroker.Version version = MqttBroker.Version.V3;
        private Tls tls = Tls.DEFAULT;

        private Builder(String address, String job, @Nullable String device) {
            this.address = address;
            this.job = job;
            this.device = device;
        }

        /** For Kafka: options for its clients, such as those for SASL and TLS. */
        public Builder properties(Map<String, String> options) {
            require(device == null, "properties() goes with Kafka");
            properties = Map.copyOf(options);
            return this;
        }

        /** For Kafka: reads only the partitions of the bands topic that hold these items. Other items are sent unfiltered. */
        public Builder items(Collection<String> own) {
            require(device == null, "items() goes with Kafka; a gateway sends a device its own bands alone");
            items = Set.copyOf(own);
            return this;
        }

        /** For HTTP: what {@code polyband gateway --token} prints. */
        public Builder token(String token) {
            require(isAt("http"), "token() goes with HTTP");
            secret = token;
            return this;
        }

        /** For MQTT: the broker's user name and password. */
        public Builder login(String user, String password) {
            require(isAt("mqtt"), "login() goes with MQTT");
            username = user;
            secret = password;
            return this;
        }

        /** For MQTT: speaks version 5, and not 3.1.1. */
        public Builder mqtt5() {
            require(isAt("mqtt"), "mqtt5() goes with MQTT");
            version = MqttBroker.Version.V5;
            return this;
        }

        /** For TLS to a gateway or its broker: trusts the authorities in this PEM file, and not the JVM's. */
        public Builder trust(Path authorities) {
            require(isAt("https") || isAt("mqtts"), "trust() goes with https:// and mqtts://");
            checked(() -> tls = tls.trusting(authorities));
            return this;
        }

        /** For TLS to a gateway or its broker: shows a client certificate. Both files are PEM, and the key is PKCS #8. */
        public Builder certificate(Path certificate, Path key) {
            require(isAt("https") || isAt("mqtts"), "certificate() goes with https:// and mqtts://");
            checked(() -> tls = tls.showing(certificate, key));
            return this;
        }

        /** The longest silence of an item: 20 seconds unless set, or 60 over MQTT. After three times as long it is stale. */
        public Builder heartbeat(Duration longestSilence) {
            require(longestSilence.toMillis() >= 1, "the heartbeat must be at least a millisecond");
            heartbeat = longestSilence;
            return this;
        }

        /** Takes the time from the values, as in a recording, and not from the wall clock. */
        public Builder ownTimes() {
            recorded = true;
            return this;
        }

        /** It does not wait for the other end, and keeps trying to reach it. */
        public Publisher start() {
            Duration period = Objects.requireNonNullElse(
                    heartbeat, isAt("mqtt") ? MQTT_HEARTBEAT : SourceFilter.DEFAULT_HEARTBEAT);
            return new Publisher(Outlet.start(
                    new Outlet.Settings(period, recorded, device != null, device != null || !items.isEmpty()),
                    device == null ? kafkaLink() : gatewayLink(device)));
        }

        private Link kafkaLink() {
            requireClass("org.apache.kafka.common.Uuid", "io.polyband:publisher in place of publisher-slim");
            KafkaSettings kafka = new KafkaSettings(address, properties, KafkaSettings.Delivery.AT_LEAST_ONCE, 1, null);
            return new KafkaLink(kafka, job, items, recorded, null);
        }

        private Link gatewayLink(String name) {
            require(job.matches("[\\w.-]+"), "a job's name has only ASCII letters, digits, '.', '_' and '-'");
            try {
                DeviceNames.requireDevice(name);
                if (!isAt("mqtt")) {
                    return new GatewayLink(new HttpCarrier(address, job, name, secret, tls));
                }
                requireClass("com.hivemq.client.mqtt.MqttClient", "com.hivemq:hivemq-mqtt-client");
                MqttBroker broker = MqttBroker.at(address, version, username, secret, tls);
                return new GatewayLink(new MqttCarrier(broker, job, name, recorded));
            } catch (BadInputException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }

        private boolean isAt(String scheme) {
            return device != null && address.startsWith(scheme);
        }

        private static void require(boolean condition, String otherwise) {
            if (!condition) {
                throw new IllegalArgumentException(otherwise);
            }
        }

        private static void requireClass(String name, String artifact) {
            try {
                Class.forName(name, false, Publisher.class.getClassLoader());
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("this transport needs the dependency " + artifact, e);
            }
        }
    }
}
