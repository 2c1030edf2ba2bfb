package io.polyband.coordinator;

import io.polyband.coordinator.Input.State;
import io.polyband.query.Query;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Says in words what is wrong with a query's inputs, given their states as bits. */
final class Reasons {
    private Reasons() {}

    static String forMissing(int states) {
        boolean invalid = (states & State.INVALID.bit()) != 0;
        boolean absent = (states & (State.ABSENT.bit() | State.DOUBTED.bit())) != 0;
        return !invalid
                ? Result.Fault.NO_TICK
                : !absent
                        ? "an item reported NaN, infinity or null"
                        : Result.Fault.NO_TICK + ", and another reported NaN, infinity or null";
    }

    static String forStale(int states, @Nullable String doubtOfRows) {
        StringJoiner reasons = new StringJoiner("; ");
        if ((states & (State.LOST.bit() | State.DOUBTED.bit())) != 0) {
            reasons.add(Result.Fault.TICKS_LOST);
        }
        if ((states & State.BEHIND.bit()) != 0) {
            reasons.add("an item's last tick was further behind the clock than ticks.max-behind allows");
        }
        if ((states & State.STALE.bit()) != 0) {
            reasons.add("an item has been silent for too long");
        }
        if (doubtOfRows != null) {
            reasons.add(doubtOfRows);
        }
        return reasons.toString();
    }

    static String forDegraded(Query query, Claim claim) {
        boolean nearZero = query.bound().floor() == 0 && Math.abs(claim.value()) <= claim.error();
        return nearZero
                ? "the value is so near zero that a percent bound allows almost no error; give the query a floor"
                : "the error is above the bound";
    }
}
