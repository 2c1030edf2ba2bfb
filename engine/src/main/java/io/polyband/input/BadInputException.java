package io.polyband.input;

import org.jspecify.annotations.Nullable;

/** Input that cannot be used. The message is complete in itself: it is shown to the user without a stack trace. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    public BadInputException(String reason) {
        this(reason, null);
    }

    public BadInputException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.reason = reason;
    }

    @Override
    public String getMessage() {
        return reason;
    }

    /** The same error with its place in front, such as a file and line. */
    public BadInputException at(String place) {
        return new BadInputException(place + ": " + reason, this);
    }
}
