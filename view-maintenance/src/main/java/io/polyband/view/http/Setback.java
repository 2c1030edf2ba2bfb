package io.polyband.view.http;

import io.polyband.view.lookup.Reply;

/** A request has failed, for a reason that is fit to be shown. */
final class Setback extends Exception {
    private static final long serialVersionUID = 1L;

    private final Reply.Fault fault;

    Setback(Reply.Fault fault, String reason) {
        super(reason, null, false, false);
        this.fault = fault;
    }

    Reply.Failed reply() {
        return new Reply.Failed(fault, String.valueOf(getMessage()));
    }
}
