package io.polyband.cli.shell;

import io.polyband.input.BadInputException;

/** A failure while running whose message is complete in itself, and is shown without a stack trace. */
public final class RunFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RunFailure(String message) {
        super(message);
    }

    /** What failed, followed by its deepest cause. */
    public RunFailure(String what, Throwable cause) {
        super(what + ": " + deepest(cause), cause);
    }

    private static String deepest(Throwable failure) {
        if (failure instanceof BadInputException) {
            return String.valueOf(failure.getMessage());
        }
        return failure.getCause() == null ? failure.toString() : deepest(failure.getCause());
    }
}
