package io.polyband.audit;

import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import org.jspecify.annotations.Nullable;

/** The ways in which a result can be false, gravest first. */
public enum Falsehood {
    /** The true value lies outside value ± error. */
    OUTSIDE_ERROR,
    /** There is a value, and the truth is undefined. */
    UNDEFINED,
    /** An alert's yes or no is the wrong one. */
    WRONG_VERDICT,
    /** The status is ok, and the error is above the bound. */
    ABOVE_BOUND;

    /** Covers the rounding of a record's decimals to doubles, and of the one or two operations done on them here. */
    private static final int ULPS = 4;

    /** How the result is provably false, or null if it may be true. */
    static @Nullable Falsehood of(Result result, Truth truth) {
        if (result.hasValue() && truth.kind() == Truth.Kind.UNDEFINED) {
            return UNDEFINED;
        }
        if (result.hasValue() && truth.kind() == Truth.Kind.DEFINED && isOutside(result, truth)) {
            return OUTSIDE_ERROR;
        }
        if (!result.alerts().isEmpty() && hasWrongVerdict(result, truth)) {
            return WRONG_VERDICT;
        }
        double bound = truth.query().bound().at(result.value());
        boolean withinBound = result.error() <= bound || result.error() <= bound + ULPS * Math.ulp(bound);
        return result.status() == Result.Status.OK && !withinBound ? ABOVE_BOUND : null;
    }

    /** A value that comes without an error claims to be exact. */
    private static boolean isOutside(Result result, Truth truth) {
        double error = Double.isNaN(result.error()) ? 0 : result.error();
        double distance = Math.max(truth.low() - result.value(), result.value() - truth.high());
        return distance > error
                && (Double.isInfinite(distance)
                        || distance > error + ULPS * Math.ulp(Math.max(Math.abs(result.value()), error)));
    }

    private static boolean hasWrongVerdict(Result result, Truth truth) {
        for (Alert alert : truth.query().alerts()) {
            Alert.Verdict said = result.alerts().getOrDefault(alert.name(), Alert.Verdict.UNCERTAIN);
            Alert.Verdict actual = truth.verdict(alert);
            if (said != Alert.Verdict.UNCERTAIN
                    && (truth.kind() == Truth.Kind.UNDEFINED
                            || (actual != Alert.Verdict.UNCERTAIN && actual != said))) {
                return true;
            }
        }
        return false;
    }
}
