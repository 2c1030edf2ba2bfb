package io.polyband.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.Bucket;
import io.polyband.cli.shell.Terminal;
import io.polyband.config.GatewaySettings;
import io.polyband.device.DeviceNames;
import io.polyband.filter.Tick;
import io.polyband.input.BadInputException;
import io.polyband.input.Excerpt;
import io.polyband.record.DeadLetter;
import io.polyband.topic.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns devices' messages into ticks, within the limits. What it refuses makes the device's items stale. Thread-safe. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    /** A device may use this much of its rate at once, as after an outage. */
    private static final Duration BURST = Duration.ofMinutes(1);

    /** A run of refusals makes a device's items stale again this often, as another gateway may have taken a message. */
    private static final long DOUBT_AGAIN_MS = 1_000;

    /**
     * One message of a device.
     *
     * @param origin its MQTT topic or HTTP path
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never changed or compared.
    record Arrival(String device, byte[] message, String origin, boolean overMqtt) {}

    /**
     * What has been made of a message.
     *
     * @param written done once Kafka has all that came of it
     * @param newest the time of its last tick, or of its arrival
     * @param gone whether it was a last will
     * @param refusal null if it was taken
     */
    record Receipt(
            CompletableFuture<Void> written,
            long newest,
            boolean gone,
            @Nullable Refusal refusal) {}

    private final GatewaySettings.Limits limits;
    private final long maxAhead;
    private final Writer writer;
    private final Roster roster;
    private final Adviser adviser;
    private final Map<String, Bucket> allowances = new ConcurrentHashMap<>();
    private final Map<String, Long> doubtedAt = new ConcurrentHashMap<>();
    private final Set<String> toDoubtAgain = ConcurrentHashMap.newKeySet();
    private final Bucket letters = perSecond(100);
    private final Bucket warnings = Bucket.builder()
            .addLimit(limit -> limit.capacity(10).refillGreedy(10, BURST))
            .build();
    private final LongAdder taken = new LongAdder();
    private final LongAdder refused = new LongAdder();

    Intake(GatewaySettings.Limits limits, Duration maxAhead, Writer writer, Roster roster, Adviser adviser) {
        this.limits = limits;
        this.maxAhead = maxAhead.toMillis();
        this.writer = writer;
        this.roster = roster;
        this.adviser = adviser;
    }

    Receipt accept(Arrival arrival, long now) {
        try {
            return take(arrival, now);
        } catch (BadInputException e) {
            return refuse(arrival, new Refusal(Refusal.Kind.UNREADABLE, e.getMessage()), now);
        } catch (Refusal refusal) {
            return refuse(arrival, refusal, now);
        }
    }

    /** Makes items stale until their next ticks. */
    CompletableFuture<Void> doubt(List<String> items) {
        return cutOff(items, 0);
    }

    /** Makes the items of all devices that filter over MQTT stale, until their next ticks after {@code until}. */
    CompletableFuture<Void> doubtAdvised(long until) {
        return cutOff(
                roster.advised().stream()
                        .flatMap(device -> roster.itemsOf(device).stream())
                        .toList(),
                until);
    }

    /** Makes a device's items stale, since a message of it has not been taken. */
    @SuppressWarnings("FutureReturnValueIgnored") // To wait for it would hold up other devices' acknowledgements.
    private CompletableFuture<Void> doubt(String device, long now) {
        Long last = doubtedAt.get(device);
        if (roster.knows(device) && (last == null || now - last >= DOUBT_AGAIN_MS)) {
            doubtedAt.put(device, now);
            return doubt(roster.itemsOf(device));
        }
        if (last != null && toDoubtAgain.add(device)) {
            CompletableFuture.delayedExecutor(DOUBT_AGAIN_MS, TimeUnit.MILLISECONDS)
                    .execute(() -> {
                        toDoubtAgain.remove(device);
                        if (doubtedAt.containsKey(device)) {
                            doubt(roster.itemsOf(device));
                        }
                    });
        }
        return Writer.all(List.of());
    }

    void forgetUnknown() {
        allowances.keySet().removeIf(device -> !roster.knows(device));
        doubtedAt.keySet().removeIf(device -> !roster.knows(device));
    }

    long taken() {
        return taken.sum();
    }

    long refused() {
        return refused.sum();
    }

    private Receipt take(Arrival arrival, long now) {
        String device = DeviceNames.requireDevice(arrival.device());
        if (arrival.message().length > limits.messageBytes()) {
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE,
                    "the message is longer than gateway.limits.message-bytes, which is " + limits.messageBytes());
        }
        Bucket allowance = roster.knows(device)
                ? allowances.computeIfAbsent(device, first -> perSecond(limits.valuesPerSecond()))
                : perSecond(limits.valuesPerSecond());
        if (!allowance.tryConsume(1)) {
            throw new Refusal(
                    Refusal.Kind.TOO_FAST,
                    "the device sends more than gateway.limits.values-per-second, which is "
                            + limits.valuesPerSecond());
        }
        Upload upload = Upload.read(device, arrival.message(), now, maxAhead);
        List<Tick> ticks = upload.entries().stream().map(Upload.Entry::tick).toList();
        List<CompletableFuture<Void>> writes = new ArrayList<>();
        writes.add(roster.note(device, upload.entries(), arrival.overMqtt(), now));
        for (Upload.Entry entry : upload.entries()) {
            writes.add(writer.write(
                    adviser.isOutdated(entry) ? Tick.gone(entry.tick().item(), 0) : entry.tick()));
        }
        if (upload.isGone()) {
            // With a time, since a statement that went to another gateway may be written after this.
            writes.add(cutOff(roster.itemsOf(device), now));
        }
        long values = ticks.size() + (upload.isGone() ? roster.itemsOf(device).size() : 0L);
        if (values > 1) {
            allowance.consumeIgnoringRateLimits(values - 1);
        }
        doubtedAt.remove(device);
        taken.increment();
        return new Receipt(
                Writer.all(writes), ticks.stream().mapToLong(Tick::ts).max().orElse(now), upload.isGone(), null);
    }

    private Receipt refuse(Arrival arrival, Refusal refusal, long now) {
        refused.increment();
        String reason = String.valueOf(refusal.getMessage());
        if (warnings.tryConsume(1)) {
            LOG.warn(
                    "Refused a message on {}: {}",
                    Terminal.safe(Excerpt.of(arrival.origin(), 200)),
                    Terminal.safe(reason));
        }
        List<CompletableFuture<Void>> writes = new ArrayList<>(List.of(doubt(arrival.device(), now)));
        // Over HTTP the device is told, and still has its message.
        if (arrival.overMqtt() && letters.tryConsume(1)) {
            String origin = Excerpt.of(arrival.origin(), 1_000);
            ConsumerRecord<byte[], byte[]> record =
                    new ConsumerRecord<>(origin, -1, -1, arrival.device().getBytes(UTF_8), arrival.message());
            writes.add(writer.write(
                    Topic.DEAD_LETTERS, origin, DeadLetter.of(record, reason).toJson()));
        }
        return new Receipt(Writer.all(writes), now, false, refusal);
    }

    private CompletableFuture<Void> cutOff(List<String> items, long until) {
        return Writer.all(
                items.stream().map(item -> writer.write(Tick.gone(item, until))).toList());
    }

    private static Bucket perSecond(long rate) {
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(rate * BURST.toSeconds()).refillGreedy(rate, Duration.ofSeconds(1)))
                .build();
    }
}
