package io.polyband.cli.gateway;

import io.polyband.device.Advice;
import io.polyband.device.AdviceJson;
import io.polyband.device.DeviceNames;
import io.polyband.mqtt.MqttConnection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's messages to devices. It publishes only what has changed, each band as a retained message of its own. */
final class MqttOutbox {
    private static final Logger LOG = LoggerFactory.getLogger(MqttOutbox.class);

    private final String job;
    private final MqttConnection connection;
    private final Map<String, byte[]> retained = new HashMap<>();
    /** The devices that are yet to be asked to speak again, and after which time. */
    private final Map<String, Long> toAsk = new LinkedHashMap<>();

    private final AtomicBoolean warned = new AtomicBoolean();

    private boolean hasPublished;

    MqttOutbox(String job, MqttConnection connection) {
        this.job = job;
        this.connection = connection;
    }

    void advise(String device, Advice advice) {
        advice.bands()
                .forEach((channel, band) ->
                        retain(DeviceNames.down(job, device, channel), Advice.band(channel, band, 0)));
        retain(DeviceNames.down(job, device), Advice.formulas(Objects.requireNonNull(advice.formulas()), 0));
    }

    /** Notes a request for {@link #ask}. */
    void askToResend(String device, long after) {
        toAsk.merge(device, after, Math::max);
    }

    /** Sends the oldest requests. A whole fleet that answered at once could overflow the broker's queue. */
    void ask(int most) {
        Iterator<Map.Entry<String, Long>> oldest = toAsk.entrySet().iterator();
        for (int count = 0; count < most && oldest.hasNext(); count++) {
            Map.Entry<String, Long> request = oldest.next();
            publish(
                    DeviceNames.down(job, request.getKey()),
                    AdviceJson.write(Advice.resend(request.getValue())),
                    false);
            oldest.remove();
        }
    }

    private void retain(String topic, Advice advice) {
        byte[] message = AdviceJson.write(advice);
        if (!Arrays.equals(retained.put(topic, message), message)) {
            publish(topic, message, true);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next connection publishes everything again.
    private void publish(String topic, byte[] message, boolean retain) {
        // The first asks for an answer, which shows under MQTT 5 whether the broker lets the gateway publish at all.
        CompletableFuture<?> sent = hasPublished
                ? connection.publishUnacknowledged(topic, message, retain)
                : connection.publish(topic, message, retain);
        hasPublished = true;
        sent.whenComplete((done, failure) -> {
            if (failure != null && !warned.getAndSet(true)) {
                LOG.warn("Cannot publish on {}, so devices send more than they need: {}", topic, failure.getMessage());
            }
        });
    }
}
