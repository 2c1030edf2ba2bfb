package io.polyband.cli.gateway;

import io.polyband.config.GatewaySettings;
import io.polyband.mqtt.MqttConnection;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import io.polyband.topic.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds this gateway's shares of the MQTT traffic. The gateways of a job form a Kafka consumer group, and whichever is
 * given a partition's number holds the share with that number. So the share of one that dies goes to another, with all that
 * the broker has kept for it. One that cannot reach the broker leaves the group until it can.
 */
final class MqttDoor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MqttDoor.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PROBE_EVERY = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);
    private static final Map<String, String> MEMBER = Map.of(
            ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, RoundRobinAssignor.class.getName(),
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, "6000",
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, "500");

    private final GatewaySettings.Mqtt mqtt;
    private final String topic;
    private final IntFunction<MqttShare> opener;
    private final Consumer<byte[], byte[]> member;
    private final List<MqttShare> held = new CopyOnWriteArrayList<>();
    private final Thread thread = new Thread(this::run, "polyband-gateway-group");
    private volatile boolean closed;

    MqttDoor(KafkaSettings kafka, String job, GatewaySettings.Mqtt mqtt, IntFunction<MqttShare> opener) {
        this.mqtt = mqtt;
        topic = Topic.GATEWAY_CHANNELS.of(job);
        this.opener = opener;
        Map<String, String> options = new HashMap<>(MEMBER);
        options.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.group(job, "gateway"));
        member = Clients.consumer(kafka, options);
        member.subscribe(List.of(topic), new Handover());
        thread.start();
    }

    List<MqttShare> held() {
        return held;
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            while (!closed) {
                try {
                    member.poll(POLL);
                    if (held.stream().anyMatch(MqttShare::isStuck)) {
                        standAside();
                    }
                } catch (KafkaException e) {
                    LOG.warn("Cannot join the job's other gateways, so no MQTT is read: {}", e.getMessage());
                    Utils.sleep(AFTER_FAILURE.toMillis());
                }
            }
        } finally {
            release();
            member.close(CloseOptions.timeout(Duration.ofSeconds(2)));
        }
    }

    private void standAside() {
        member.unsubscribe();
        do {
            Utils.sleep(PROBE_EVERY.toMillis());
        } while (!closed && !brokerAnswers());
        member.subscribe(List.of(topic), new Handover());
    }

    private boolean brokerAnswers() {
        MqttConnection.Session probe =
                new MqttConnection.Session("polyband.probe." + UUID.randomUUID(), false, AFTER_FAILURE, null);
        try (MqttConnection unused = MqttConnection.open(mqtt.broker(), probe, Runnable::run, delivery -> {})) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void release() {
        held.forEach(MqttShare::close);
        held.clear();
    }

    /** All let go before any takes hold, so that a session's last words never follow its next holder's first. */
    private final class Handover implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            release();
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            member.pause(partitions);
            partitions.stream()
                    .map(TopicPartition::partition)
                    .filter(share -> share < mqtt.shares())
                    .forEach(share -> held.add(opener.apply(share)));
        }
    }
}
