package io.polyband.cli.gateway;

import io.polyband.mqtt.MqttConnection;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's messages from devices. It acknowledges each once Kafka has it. Thread-safe. */
final class MqttInbox {
    private static final Logger LOG = LoggerFactory.getLogger(MqttInbox.class);

    private record Will(String device, long at) {}

    private final Intake intake;
    private final QueueWatch queue;
    private final Queue<Will> wills = new ConcurrentLinkedQueue<>();
    private final Deque<CompletableFuture<?>> underWay = new ArrayDeque<>();
    private final Queue<Long> overflows = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Throwable failure;
    private boolean finished;

    MqttInbox(Intake intake, int queueLimit) {
        this.intake = intake;
        queue = new QueueWatch(queueLimit);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Those that are dropped are done.
    synchronized void accept(MqttConnection.Delivery delivery) {
        if (finished || failure != null) {
            return;
        }
        if (delivery.replayed()) {
            // It was delivered when it was new, and must not pass for a reading of now.
            delivery.acknowledge().run();
            return;
        }
        String device = delivery.topic().substring(delivery.topic().lastIndexOf('/') + 1);
        long now = System.currentTimeMillis();
        Intake.Receipt receipt =
                intake.accept(new Intake.Arrival(device, delivery.payload(), delivery.topic(), true), now);
        List<CompletableFuture<Void>> writes = new ArrayList<>(List.of(receipt.written()));
        queue.hear(receipt.newest(), now).ifPresent(until -> {
            LOG.warn("The MQTT broker's queue may have overflowed, so all filtering devices are asked again");
            writes.add(intake.doubtAdvised(until).thenRun(() -> overflows.add(until)));
        });
        CompletableFuture<?> done = Writer.all(writes).handle((written, failed) -> {
            if (failed != null) {
                failure = failed;
            } else {
                delivery.acknowledge().run();
                if (receipt.gone()) {
                    wills.add(new Will(device, now));
                }
            }
            return true;
        });
        while (!underWay.isEmpty() && underWay.element().isDone()) {
            underWay.remove();
        }
        underWay.add(done);
    }

    /** Throws if a message could not be written. The broker sends it again on the next connection. */
    void check() throws IOException {
        Throwable failed = failure;
        if (failed != null) {
            throw new IOException(
                    Objects.requireNonNullElse(failed.getCause(), failed).getMessage(), failed);
        }
    }

    /** If it has made all filtering devices' items stale since the last call: the time after which they must speak. */
    Optional<Long> takeOverflow() {
        return Optional.ofNullable(overflows.poll());
    }

    /** Hands over each device whose items have been made stale for a last will, and when that was. */
    void takeWills(ObjLongConsumer<String> each) {
        for (Will will = wills.poll(); will != null; will = wills.poll()) {
            each.accept(will.device(), will.at());
        }
    }

    /** Whether a backlog is arriving. It does not wait for the message that is being taken. */
    boolean isBehind() {
        return queue.isBehind(System.currentTimeMillis());
    }

    /** Takes no more messages, and waits for those that it has taken. */
    synchronized void finish() {
        finished = true;
        underWay.forEach(CompletableFuture::join);
    }
}
