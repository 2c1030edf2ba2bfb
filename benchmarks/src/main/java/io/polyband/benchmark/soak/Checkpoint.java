package io.polyband.benchmark.soak;

import io.polyband.clock.Bookmark;
import io.polyband.clock.TickClock;
import io.polyband.epoch.Catalog;
import io.polyband.epoch.Sequencer;
import io.polyband.job.state.StateFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A simulated job's state, in the bytes that the real one stores. */
final class Checkpoint {
    final Map<Integer, Bookmark> bookmarks = new TreeMap<>();
    final Map<Integer, byte[]> lanes = new HashMap<>();
    final Map<Integer, Map<String, byte[]>> items = new HashMap<>();
    final Map<String, byte[]> queries = new TreeMap<>();
    byte[] clock = StateFormat.CLOCK.write(Sequencer.State.FRESH);
    byte[] catalog = StateFormat.CATALOG.write(Catalog.Saved.NONE);
    final Map<Integer, Map<String, byte[]>> rows = new HashMap<>();
    final Map<Integer, byte[]> waitingRows = new HashMap<>();
    int queriesRead;

    /** The time up to which results had been worked out. */
    long time = TickClock.NONE;

    static <T> T read(StateFormat<T> format, byte[] bytes) {
        try {
            return format.read(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
