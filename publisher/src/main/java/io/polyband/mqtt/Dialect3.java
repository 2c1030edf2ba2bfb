package io.polyband.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt3.Mqtt3AsyncClient;
import com.hivemq.client.mqtt.mqtt3.message.auth.Mqtt3SimpleAuth;
import com.hivemq.client.mqtt.mqtt3.message.connect.connack.Mqtt3ConnAck;
import com.hivemq.client.mqtt.mqtt3.message.publish.Mqtt3Publish;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** MQTT 3.1.1. */
final class Dialect3 implements MqttConnection.Dialect {
    private final Mqtt3AsyncClient client;

    Dialect3(MqttClientBuilder builder, Executor thread, Consumer<MqttConnection.Delivery> out) {
        client = builder.useMqttVersion3().buildAsync();
        client.publishes(MqttGlobalPublishFilter.ALL, message -> out.accept(delivery(message)), thread, true);
    }

    @Override
    public CompletableFuture<Boolean> connect(MqttBroker broker, MqttConnection.Session session) {
        MqttConnection.Will will = session.will();
        return client.connectWith()
                .cleanSession(!session.durable())
                .keepAlive((int) session.keepAlive().toSeconds())
                .simpleAuth(login(broker))
                .willPublish(
                        will == null
                                ? null
                                : message(will.topic(), will.text().getBytes(UTF_8), false, MqttQos.AT_LEAST_ONCE))
                .send()
                .thenApply(Mqtt3ConnAck::isSessionPresent);
    }

    @Override
    public CompletableFuture<?> subscribe(String filter, MqttQos qos) {
        return client.subscribeWith().topicFilter(filter).qos(qos).send();
    }

    @Override
    public CompletableFuture<?> publish(String topic, byte[] payload, boolean retain, MqttQos qos) {
        return client.publish(message(topic, payload, retain, qos));
    }

    @Override
    public CompletableFuture<?> disconnect() {
        return client.disconnect();
    }

    private static @Nullable Mqtt3SimpleAuth login(MqttBroker broker) {
        if (broker.username() == null) {
            return null;
        }
        var login = Mqtt3SimpleAuth.builder().username(broker.username());
        return (broker.password() == null
                        ? login
                        : login.password(broker.password().getBytes(UTF_8)))
                .build();
    }

    private static Mqtt3Publish message(String topic, byte[] payload, boolean retain, MqttQos qos) {
        return Mqtt3Publish.builder()
                .topic(topic)
                .payload(payload)
                .retain(retain)
                .qos(qos)
                .build();
    }

    private static MqttConnection.Delivery delivery(Mqtt3Publish message) {
        return new MqttConnection.Delivery(
                message.getTopic().toString(), message.getPayloadAsBytes(), message.isRetain(), message::acknowledge);
    }
}
