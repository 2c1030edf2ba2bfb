package io.polyband.outlet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.polyband.device.DeviceNames;
import io.polyband.mqtt.MqttBroker;
import io.polyband.mqtt.MqttConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a connection to the broker, with a last will, and publishes each message at least once. */
public final class MqttCarrier implements Carrier {
    /** The broker publishes the will of a device that has been silent for one and a half of these. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(20);

    private final MqttBroker broker;
    private final MqttConnection.Session session;
    private final String up;
    private final String down;
    private @Nullable MqttConnection connection;

    /** Whether a message has been handed over and not acknowledged. */
    private boolean owing;

    /** A recording has no will, which would speak of the wall clock's time. */
    public MqttCarrier(MqttBroker broker, String job, String device, boolean recorded) {
        this.broker = broker;
        up = DeviceNames.up(job, device);
        down = DeviceNames.down(job, device);
        session = new MqttConnection.Session(
                job + "-" + device,
                false,
                KEEP_ALIVE,
                recorded ? null : new MqttConnection.Will(up, DeviceNames.LAST_WILL));
    }

    @Override
    public void attend(Consumer<byte[]> advice) throws IOException {
        try {
            if (connection == null) {
                connection = MqttConnection.open(broker, session, Runnable::run, delivery -> {
                    delivery.acknowledge().run();
                    advice.accept(delivery.payload());
                });
                connection.subscribe(down + "/#", false);
            }
            connection.check();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public void deliver(byte[] message, Consumer<byte[]> advice) throws IOException {
        attend(advice);
        try {
            MqttConnection open = Objects.requireNonNull(connection);
            owing = true;
            open.await(open.publish(up, message, false));
            owing = false;
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (connection != null) {
            MqttConnection.Will will = session.will();
            if (owing && will != null) {
                // The broker drops the will of a client that leaves in good order.
                var unused = connection.publish(will.topic(), will.text().getBytes(UTF_8), false);
            }
            connection.close();
            connection = null;
        }
    }
}
