package io.polyband.job.merge;

import io.polyband.feed.BandRecord;

/** The way to the sources. It may lose bands, and may block, but never throws. Thread-safe. */
public interface BandChannel extends AutoCloseable {

    void send(BandRecord band);

    /** Whether it has begun to work again since the last call, after losing bands. */
    boolean takeRecovery();

    @Override
    void close();
}
