package io.polyband.cli.gateway;

import io.polyband.config.GatewaySettings;
import io.polyband.device.DeviceNames;
import io.polyband.mqtt.MqttConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One durable session at the broker. It takes its share of the devices' messages, and advises its share of the devices.
 * Whenever a statement may have been lost or held up, it makes the filtering devices' items stale, and asks for them again.
 */
final class MqttShare implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MqttShare.class);
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final Duration CHECK_EVERY = Duration.ofMillis(20);

    /** So many devices are asked to speak again at each check: up to 500 a second, and a tenth of that during a backlog. */
    private static final int ASKED_AT_ONCE = 10;

    /** What all shares use. */
    record Service(String job, GatewaySettings.Mqtt mqtt, Intake intake, Roster roster, Adviser adviser) {}

    private final Service service;
    private final int number;
    private final Set<String> changed = ConcurrentHashMap.newKeySet();
    private final ExecutorService receiver = Executors.newSingleThreadExecutor();
    private final Thread thread = new Thread(this::run, "polyband-mqtt-share");
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean connected;
    private final AtomicInteger failuresInARow = new AtomicInteger();
    private boolean hasDoubted;
    private String trouble = "";

    MqttShare(Service service, int number) {
        this.service = service;
        this.number = number;
        thread.start();
    }

    boolean isConnected() {
        return connected;
    }

    /** Whether it keeps failing to connect, so that another gateway should have it. */
    boolean isStuck() {
        return failuresInARow.get() > 2;
    }

    /** Notes that a device's advice may have changed. */
    void reconsider(String device) {
        if (Math.floorMod(device.hashCode(), service.mqtt().shares()) == number) {
            changed.add(device);
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        receiver.shutdown();
    }

    private void run() {
        do {
            try {
                serve();
            } catch (IOException | CompletionException e) {
                warn(e);
            }
            failuresInARow.incrementAndGet();
            connected = false;
            try {
                doubtAll();
            } catch (CompletionException e) {
                warn(e);
            }
        } while (!closesWithin(PAUSE));
    }

    private void serve() throws IOException {
        MqttInbox inbox = new MqttInbox(service.intake(), service.mqtt().queueLimit());
        try (MqttConnection connection =
                MqttConnection.open(service.mqtt().broker(), session(), receiver, inbox::accept)) {
            try {
                serve(connection, inbox);
            } finally {
                inbox.finish();
            }
        }
    }

    private void serve(MqttConnection connection, MqttInbox inbox) throws IOException {
        connection.subscribe(filter(), true);
        if (!connection.resumed()) {
            doubtAll();
        }
        hasDoubted = false;
        connected = true;
        failuresInARow.set(0);
        trouble = "";
        MqttOutbox outbox = new MqttOutbox(service.job(), connection);
        service.roster().advised().forEach(this::reconsider);
        service.roster().advised().forEach(device -> outbox.askToResend(device, 0));
        while (!closesWithin(CHECK_EVERY)) {
            connection.check();
            inbox.check();
            inbox.takeOverflow()
                    .ifPresent(
                            after -> service.roster().advised().forEach(device -> outbox.askToResend(device, after)));
            // The will may be that of a connection which the device has replaced.
            inbox.takeWills((device, at) -> {
                if (service.roster().isAdvised(device)) {
                    outbox.askToResend(device, at);
                }
            });
            outbox.ask(inbox.isBehind() ? 1 : ASKED_AT_ONCE);
            for (String device : List.copyOf(changed)) {
                changed.remove(device);
                if (service.roster().isAdvised(device)) {
                    outbox.advise(device, service.adviser().adviceFor(device));
                }
            }
        }
    }

    /** Once for each gap. */
    private void doubtAll() {
        if (!hasDoubted) {
            service.intake().doubtAdvised(0).join();
            hasDoubted = true;
        }
    }

    private MqttConnection.Session session() {
        return new MqttConnection.Session(group() + "." + number, true, KEEP_ALIVE, null);
    }

    private String filter() {
        String topics = DeviceNames.up(service.job(), "+");
        return service.mqtt().shares() == 1 ? topics : "$share/" + group() + "/" + topics;
    }

    /** It has the number of shares, so that sessions which are left over from another number take nothing away. */
    private String group() {
        return "polyband." + service.job() + "." + service.mqtt().shares();
    }

    private void warn(Exception failure) {
        String reason = String.valueOf(
                (failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure)
                        .getMessage());
        if (!reason.equals(trouble)) {
            LOG.warn("No MQTT is read, and the filtering devices are stale, until this is over: {}", reason);
        }
        trouble = reason;
    }

    private boolean closesWithin(Duration time) {
        try {
            return closed.await(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }
}
