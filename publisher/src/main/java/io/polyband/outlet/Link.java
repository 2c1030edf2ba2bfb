package io.polyband.outlet;

import io.polyband.device.Advice;
import io.polyband.filter.Tick;
import java.util.Optional;
import java.util.function.Consumer;

/** A source's way to the job, and the job's way back. Thread-safe. */
public interface Link extends AutoCloseable {

    /** Starts to hand over advice, on a thread of its own. It asks for everything again whenever records may be lost. */
    void start(Consumer<Advice> out);

    /** Queues a statement, which was made under this revision of the formulas. */
    void send(Tick statement, String revision);

    /** Queues a statement that has been sent before, with a longer validity. */
    default void renew(Tick statement, String revision) {
        send(statement, revision);
    }

    /** Called often, and never during another call's work. */
    default void keepUp() {}

    /** Whether so many statements wait that no more should be made. */
    default boolean isFull() {
        return false;
    }

    /** The latest loss of a statement, if there has been any. */
    Optional<RuntimeException> loss();

    /** Waits for what has been sent, and throws if it did not arrive. */
    @Override
    void close();
}
