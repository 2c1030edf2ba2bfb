package io.polyband.trace;

import java.io.IOException;

/** Text that is not well-formed as a table, at a known line. */
final class LineException extends IOException {
    private static final long serialVersionUID = 1L;

    private final long line;

    LineException(long line, String reason) {
        super(reason);
        this.line = line;
    }

    long line() {
        return line;
    }
}
