package io.polyband.coordinator;

import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A value and an error that cover an interval. The error is the largest that the bound and the alerts allow, because
 * the wider a claim is, the longer it stands without another result.
 */
record Claim(double value, double error) {
    static final Claim NONE = new Claim(Double.NaN, Double.NaN);

    /** Keeps a claim clear of a threshold however its reader rounds. */
    private static final double CLEARANCE = 1 - 1e-6;

    /** Covers the interval, around {@code preferred} if that costs nothing, else around its middle. */
    static Claim covering(Query query, double preferred, double low, double high) {
        double value =
                reach(preferred, low, high) <= allowed(query, preferred, low, high) ? preferred : low / 2 + high / 2;
        return new Claim(value, Math.max(reach(value, low, high), allowed(query, value, low, high)));
    }

    /** The least error with which {@code value} covers the interval, rounded up. */
    static double reach(double value, double low, double high) {
        double reach = Math.max(value - low, high - value);
        return reach == 0 ? 0 : Math.nextUp(reach);
    }

    boolean isWithinBound(Query query) {
        return error <= query.bound().at(value);
    }

    Map<String, Alert.Verdict> verdicts(Query query) {
        return verdicts(query, false);
    }

    Map<String, Alert.Verdict> verdicts(Query query, boolean stale) {
        if (query.alerts().isEmpty()) {
            return Map.of();
        }
        double low = error == 0 ? value : Math.nextDown(value - error);
        double high = error == 0 ? value : Math.nextUp(value + error);
        Map<String, Alert.Verdict> verdicts = new LinkedHashMap<>();
        for (Alert alert : query.alerts()) {
            verdicts.put(
                    alert.name(), stale && !alert.judgesStale() ? Alert.Verdict.UNCERTAIN : alert.judge(low, high));
        }
        return Collections.unmodifiableMap(verdicts);
    }

    /** Whether a narrower claim could decide an alert that this leaves open. */
    boolean leavesAnAlertOpen(Query query) {
        for (int index = 0; index < query.alerts().size(); index++) {
            Alert alert = query.alerts().get(index);
            if (Math.abs(value - alert.threshold()) <= Math.nextUp(error + Math.ulp(value))) {
                return true;
            }
        }
        return false;
    }

    private static double allowed(Query query, double value, double low, double high) {
        // A claim stops at the largest double, also where the bound would reach beyond it.
        double allowed = Math.min(query.bound().at(value), Math.nextDown(Double.MAX_VALUE - Math.abs(value)));
        for (int index = 0; index < query.alerts().size(); index++) {
            Alert alert = query.alerts().get(index);
            if (alert.judge(low, high) != Alert.Verdict.UNCERTAIN) {
                allowed = Math.min(allowed, Math.abs(value - alert.threshold()) * CLEARANCE);
            }
        }
        return Double.isFinite(value) ? Math.max(0, allowed) : Double.NaN;
    }
}
