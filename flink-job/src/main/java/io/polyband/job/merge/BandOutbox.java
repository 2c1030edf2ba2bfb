package io.polyband.job.merge;

import io.polyband.feed.BandRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Sends bands on a thread of its own, since the channel may block. While it does, only each item's newest is kept. Thread-safe. */
final class BandOutbox implements AutoCloseable {
    private final BandChannel channel;
    private final Map<String, BandRecord> unsent = new LinkedHashMap<>();
    private final Thread thread = new Thread(this::run, "polyband-band-writer");

    private BandOutbox(BandChannel channel) {
        this.channel = channel;
    }

    static BandOutbox start(BandChannel channel) {
        BandOutbox outbox = new BandOutbox(channel);
        outbox.thread.setDaemon(true);
        outbox.thread.start();
        return outbox;
    }

    synchronized void add(BandRecord band) {
        unsent.remove(band.item());
        unsent.put(band.item(), band);
        notifyAll();
    }

    boolean takeRecovery() {
        return channel.takeRecovery();
    }

    @Override
    public void close() {
        thread.interrupt();
        channel.close();
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                channel.send(take());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized BandRecord take() throws InterruptedException {
        while (unsent.isEmpty()) {
            wait();
        }
        return Objects.requireNonNull(unsent.remove(unsent.keySet().iterator().next()));
    }
}
