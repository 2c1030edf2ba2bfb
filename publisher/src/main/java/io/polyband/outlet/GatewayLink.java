package io.polyband.outlet;

import io.polyband.device.Advice;
import io.polyband.device.AdviceJson;
import io.polyband.device.Outbox;
import io.polyband.filter.Tick;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps statements until a {@link Carrier} has delivered them, in order and through any outage. */
public final class GatewayLink implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(GatewayLink.class);

    /** So many statements are kept through an outage. */
    private static final int BACKLOG = 20_000;

    /** Statements that are made within this time share a message. */
    private static final Duration LINGER = Duration.ofMillis(3);

    private static final Duration ATTEND_EVERY = Duration.ofMillis(200);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration PATIENCE_AT_CLOSE = Duration.ofSeconds(10);

    private final Carrier carrier;
    private final Outbox outbox = new Outbox();
    private final Thread courier = new Thread(this::run, "polyband-courier");
    private volatile Consumer<Advice> out = advice -> {};
    private volatile @Nullable IOException trouble;
    private volatile @Nullable RuntimeException loss;

    /** After a failure, since the gateway may have had to call the items stale. */
    private boolean owesResend;

    public GatewayLink(Carrier carrier) {
        this.carrier = carrier;
    }

    @Override
    public void start(Consumer<Advice> listener) {
        out = listener;
        courier.setDaemon(true);
        courier.start();
    }

    @Override
    public synchronized void send(Tick statement, String revision) {
        outbox.add(statement, revision);
        notifyAll();
    }

    @Override
    public synchronized boolean isFull() {
        return outbox.size() >= BACKLOG;
    }

    @Override
    public Optional<RuntimeException> loss() {
        return Optional.ofNullable(loss);
    }

    @Override
    public void close() {
        try {
            boolean delivered = awaitOutbox(true, PATIENCE_AT_CLOSE);
            IOException cause = trouble;
            courier.interrupt();
            courier.join(PATIENCE_AT_CLOSE.toMillis());
            if (!delivered) {
                throw new UncheckedIOException(new IOException(
                        "statements were not delivered: " + (cause == null ? "there is no answer" : cause.getMessage()),
                        cause));
            }
        } catch (InterruptedException e) {
            courier.interrupt();
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (carrier) {
            long pause = FIRST_PAUSE.toMillis();
            while (!Thread.currentThread().isInterrupted()) {
                try {
                    pause = carry() ? FIRST_PAUSE.toMillis() : pause;
                } catch (IOException e) {
                    note(e);
                    // At random, so that a fleet does not come back all at once.
                    Thread.sleep(ThreadLocalRandom.current().nextLong(pause / 2, pause));
                    pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis());
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether it has delivered a message. */
    private boolean carry() throws IOException, InterruptedException {
        carrier.attend(this::advise);
        if (awaitOutbox(true, Duration.ZERO)) {
            resendIfOwed();
        }
        if (!awaitOutbox(false, ATTEND_EVERY)) {
            return false;
        }
        Thread.sleep(LINGER.toMillis());
        try {
            carrier.deliver(message(), this::advise);
        } catch (Carrier.Rejected e) {
            loss = new UncheckedIOException(e);
            confirm();
            throw e;
        }
        confirm();
        trouble = null;
        resendIfOwed();
        return true;
    }

    private void resendIfOwed() {
        if (owesResend) {
            owesResend = false;
            out.accept(Advice.resend(Long.MIN_VALUE));
        }
    }

    private void advise(byte[] message) {
        out.accept(AdviceJson.read(message));
    }

    private void note(IOException failure) {
        IOException before = trouble;
        boolean isNews = before == null || !Objects.equals(before.getMessage(), failure.getMessage());
        if (isNews && !Thread.currentThread().isInterrupted()) {
            LOG.warn("Cannot deliver statements, and will try again: {}", failure.getMessage());
        }
        trouble = failure;
        owesResend = true;
    }

    private synchronized byte[] message() {
        return outbox.message();
    }

    private synchronized void confirm() {
        outbox.confirm();
        notifyAll();
    }

    /** Waits until the outbox is empty, or until it is not. Returns whether it is as wanted. */
    private synchronized boolean awaitOutbox(boolean empty, Duration patience) throws InterruptedException {
        long end = System.nanoTime() + patience.toNanos();
        while ((outbox.size() == 0) != empty && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
        return (outbox.size() == 0) == empty;
    }
}
