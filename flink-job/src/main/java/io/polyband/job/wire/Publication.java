package io.polyband.job.wire;

import io.polyband.delivery.Standing;

/** From a coordinator towards the results topic. */
public sealed interface Publication {

    /** A result. */
    record Write(Outgoing record) implements Publication {}

    /** All results up to this standing have come before. */
    record Pulse(Standing standing) implements Publication {}
}
