package io.polyband.outlet;

import java.io.IOException;
import java.util.function.Consumer;

/** Takes a device's messages to a gateway, one at a time. For one thread. */
public interface Carrier extends AutoCloseable {

    /** A message that will never be accepted, so that sending it again is no use. */
    final class Rejected extends IOException {
        private static final long serialVersionUID = 1L;

        Rejected(String reason) {
            super(reason);
        }
    }

    /** Connects if it has to, and throws if the connection has been lost since the last call. */
    default void attend(Consumer<byte[]> advice) throws IOException {}

    /** Returns once the message is safe. */
    void deliver(byte[] message, Consumer<byte[]> advice) throws IOException;

    @Override
    default void close() {}
}
