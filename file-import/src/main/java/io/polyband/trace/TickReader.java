package io.polyband.trace;

import io.polyband.filter.Tick;
import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** Ticks, one at a time, for one thread. */
public interface TickReader extends Closeable {

    /**
     * The next tick, or null at the end. On live input this waits until one comes.
     *
     * @throws io.polyband.input.BadInputException with the file and line, if a row cannot be read
     */
    @Nullable
    Tick next();

    @Override
    void close();
}
