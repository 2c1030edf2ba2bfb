package io.polyband.benchmark.wire;

import io.polyband.device.AdviceJson;
import io.polyband.device.DeviceNames;
import io.polyband.device.Outbox;
import io.polyband.device.Reporter;
import io.polyband.filter.SourceFilter;
import io.polyband.mqtt.MqttBroker;
import io.polyband.mqtt.MqttConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** The publisher's filter and protocol on an MQTT connection of its own, but without its threads, so that thousands fit. */
final class LightDevice implements AutoCloseable {
    private final Outbox outbox = new Outbox();
    private final Reporter reporter = new Reporter(
            SourceFilter.ofDevice(Duration.ofMinutes(1).toMillis(), statement -> outbox.add(statement, "")));
    private final SimulatedPump pump;
    private final String topic;
    private final MqttConnection connection;
    private long second;
    private long time;
    private long statements;

    LightDevice(MqttBroker broker, String job, int number) throws IOException {
        String name = "pump" + number;
        pump = new SimulatedPump(number, false);
        topic = DeviceNames.up(job, name);
        MqttConnection.Will will = new MqttConnection.Will(topic, DeviceNames.LAST_WILL);

        connection = MqttConnection.open(
                broker,
                new MqttConnection.Session(name, false, Duration.ofSeconds(20), will),
                Runnable::run,
                this::hear);
        connection.subscribe(DeviceNames.down(job, name) + "/#", false);
    }

    synchronized void read() {
        Map<String, Double> readings = pump.read(second++);
        reporter.offer(readings, now());
        flush();
    }

    /** What the publisher's own thread does every 50 ms. */
    synchronized void keepUp() {
        reporter.advance(now());
        flush();
    }

    synchronized long statements() {
        return statements;
    }

    @Override
    public void close() {
        connection.close();
    }

    private synchronized void hear(MqttConnection.Delivery delivery) {
        delivery.acknowledge().run();
        reporter.advance(now());
        reporter.take(AdviceJson.read(delivery.payload()));
    }

    private long now() {
        time = Math.max(time, System.currentTimeMillis());
        return time;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The benchmark counts what arrives.
    private void flush() {
        if (outbox.size() > 0) {
            statements += outbox.size();
            connection.publish(topic, outbox.message(), false);
            outbox.confirm();
        }
    }
}
