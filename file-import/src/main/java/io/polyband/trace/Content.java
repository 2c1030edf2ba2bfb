package io.polyband.trace;

/** What the rows of a file stand for. */
enum Content {
    TICKS("tick"),

    /** Read as ticks without a value, whose item is the event's key. */
    EVENTS("event");

    private final String noun;

    Content(String noun) {
        this.noun = noun;
    }

    String plural() {
        return noun + "s";
    }

    String count(long number) {
        return Words.count(number, noun);
    }
}
