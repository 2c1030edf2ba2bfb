package io.polyband.cli.gateway;

/** A device's message is not taken. The reason is for the device's owner. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What is wrong. */
    enum Kind {
        UNREADABLE,
        TOO_LARGE,
        TOO_FAST
    }

    private final Kind kind;

    Refusal(Kind kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
    }

    Kind kind() {
        return kind;
    }
}
