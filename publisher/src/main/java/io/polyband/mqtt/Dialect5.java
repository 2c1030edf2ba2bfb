package io.polyband.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.message.auth.Mqtt5SimpleAuth;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAck;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** MQTT 5. */
final class Dialect5 implements MqttConnection.Dialect {
    /** How long the broker keeps a durable session whose client is away. */
    private static final Duration SESSION_EXPIRY = Duration.ofDays(1);

    /**
     * How many messages may wait for their acknowledgement. Mosquitto takes the default of 65,535 to mean its own 20, and
     * overruns a low limit after a reconnection.
     */
    private static final int RECEIVE_MAXIMUM = 65_000;

    private final Mqtt5AsyncClient client;

    Dialect5(MqttClientBuilder builder, Executor thread, Consumer<MqttConnection.Delivery> out) {
        client = builder.useMqttVersion5().buildAsync();
        client.publishes(MqttGlobalPublishFilter.ALL, message -> out.accept(delivery(message)), thread, true);
    }

    @Override
    public CompletableFuture<Boolean> connect(MqttBroker broker, MqttConnection.Session session) {
        MqttConnection.Will will = session.will();
        return client.connectWith()
                .cleanStart(!session.durable())
                .sessionExpiryInterval(session.durable() ? SESSION_EXPIRY.toSeconds() : 0)
                .keepAlive((int) session.keepAlive().toSeconds())
                .restrictions()
                .receiveMaximum(RECEIVE_MAXIMUM)
                .applyRestrictions()
                .simpleAuth(login(broker))
                .willPublish(
                        will == null
                                ? null
                                : message(will.topic(), will.text().getBytes(UTF_8), false, MqttQos.AT_LEAST_ONCE))
                .send()
                .thenApply(Mqtt5ConnAck::isSessionPresent);
    }

    @Override
    public CompletableFuture<?> subscribe(String filter, MqttQos qos) {
        return client.subscribeWith().topicFilter(filter).qos(qos).send();
    }

    @Override
    public CompletableFuture<?> publish(String topic, byte[] payload, boolean retain, MqttQos qos) {
        return client.publish(message(topic, payload, retain, qos))
                .thenCompose(result -> result.getError()
                        .map(CompletableFuture::<Void>failedFuture)
                        .orElseGet(() -> CompletableFuture.completedFuture(null)));
    }

    @Override
    public CompletableFuture<?> disconnect() {
        return client.disconnect();
    }

    private static @Nullable Mqtt5SimpleAuth login(MqttBroker broker) {
        if (broker.username() == null) {
            return null;
        }
        var login = Mqtt5SimpleAuth.builder().username(broker.username());
        return (broker.password() == null
                        ? login
                        : login.password(broker.password().getBytes(UTF_8)))
                .build();
    }

    private static Mqtt5Publish message(String topic, byte[] payload, boolean retain, MqttQos qos) {
        return Mqtt5Publish.builder()
                .topic(topic)
                .payload(payload)
                .retain(retain)
                .qos(qos)
                .build();
    }

    private static MqttConnection.Delivery delivery(Mqtt5Publish message) {
        return new MqttConnection.Delivery(
                message.getTopic().toString(), message.getPayloadAsBytes(), message.isRetain(), message::acknowledge);
    }
}
