package io.polyband.job.merge;

import io.polyband.feed.BandRecord;

/** The way to the sources. It may lose bands, and may block, but never throws. Thread-safe. */
public interface BandChannel extends AutoCloseable {

    void send(BandRecord band);

    /** Whether it can work again after losing bands. It takes none until this call has said so. */
    boolean takeRecovery();

    @Override
    void close();
}
