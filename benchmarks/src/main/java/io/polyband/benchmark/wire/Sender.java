package io.polyband.benchmark.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.mqtt3.Mqtt3BlockingClient;
import io.polyband.device.DeviceNames;
import io.polyband.feed.Json;
import io.polyband.publisher.Publisher;
import io.polyband.topic.Clients;
import io.polyband.topic.KafkaSettings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One way to get a pump's readings to the job. */
record Sender(Consumer<Map<String, Double>> send, Runnable close) {
    /** A deadband sends all channels this often, as the publisher does over MQTT. */
    private static final int REFRESH_READINGS = 60;

    /** The publisher with its default settings. */
    static Sender viaGateway(String url, String job, String device) {
        Publisher publisher = Publisher.toGateway(url, job, device).start();
        return new Sender(publisher::publish, publisher::close);
    }

    static Sender viaKafka(String servers, String job, String device) {
        Publisher publisher = Publisher.to(servers, job)
                .items(SimulatedPump.CHANNELS.stream()
                        .map(channel -> DeviceNames.item(device, channel.name()))
                        .toList())
                .start();
        return new Sender(
                readings -> publisher.publish(readings.entrySet().stream()
                        .collect(Collectors.toMap(one -> DeviceNames.item(device, one.getKey()), Map.Entry::getValue))),
                publisher::close);
    }

    /** As cheap as MQTT gets: version 3.1.1, no acknowledgement, no will and no subscription. */
    static Sender plainMqtt(int port, String job, String device) {
        Mqtt3BlockingClient client = MqttClient.builder()
                .identifier(device)
                .serverHost(Meter.HOST)
                .serverPort(port)
                .useMqttVersion3()
                .buildBlocking();
        client.connect();
        return new Sender(
                readings -> client.publishWith()
                        .topic(DeviceNames.up(job, device))
                        .payload(record(readings))
                        .send(),
                client::disconnect);
    }

    /** A producer with Kafka's defaults, on a topic that no job reads. */
    @SuppressWarnings("FutureReturnValueIgnored") // Only its bytes matter.
    static Sender plainKafka(String servers, String topic, String device) {
        Producer<byte[], byte[]> producer = Clients.producer(
                new KafkaSettings(servers, Map.of(), KafkaSettings.Delivery.AT_LEAST_ONCE, 1, null), Map.of());
        return new Sender(
                readings -> producer.send(new ProducerRecord<>(topic, device.getBytes(UTF_8), record(readings))),
                producer::close);
    }

    /** The same sender for just the channels that have left their deadbands. */
    Sender withDeadbands() {
        Map<String, Double> sent = new HashMap<>();
        AtomicLong count = new AtomicLong();
        return new Sender(
                readings -> {
                    boolean all = count.getAndIncrement() % REFRESH_READINGS == 0;
                    Map<String, Double> moved = new LinkedHashMap<>();
                    for (SimulatedPump.Channel channel : SimulatedPump.CHANNELS) {
                        double value = readings.getOrDefault(channel.name(), Double.NaN);
                        if (all || Math.abs(value - sent.getOrDefault(channel.name(), value)) > channel.deadband()) {
                            moved.put(channel.name(), value);
                        }
                    }
                    if (!moved.isEmpty()) {
                        sent.putAll(moved);
                        send.accept(moved);
                    }
                },
                close);
    }

    private static byte[] record(Map<String, Double> readings) {
        return Json.object(json -> {
            json.writeNumberField("ts", System.currentTimeMillis());
            for (Map.Entry<String, Double> reading : readings.entrySet()) {
                json.writeNumberField(reading.getKey(), reading.getValue());
            }
        });
    }
}
