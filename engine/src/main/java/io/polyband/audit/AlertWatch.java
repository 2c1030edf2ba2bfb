package io.polyband.audit;

import io.polyband.audit.Finding.MissedAlert;
import io.polyband.coordinator.Result;
import io.polyband.query.Alert;
import io.polyband.query.Alert.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stretches in which one alert was due and no result said yes. Such a stretch is a miss if a result in it
 * said no, or was stale or unknown. An alert that was raised, and whose query then merely turns stale, is not missed.
 */
final class AlertWatch {
    private final String query;
    private final Alert alert;
    private final Tally tally;

    /** Whether a result has said yes, and neither a result nor the truth has said otherwise since. */
    private boolean raised;

    private Tally.@Nullable Mark start;
    private boolean missed;
    private double peak;

    AlertWatch(String query, Alert alert, boolean raised, Tally tally) {
        this.query = query;
        this.alert = alert;
        this.raised = raised;
        this.tally = tally;
    }

    Alert alert() {
        return alert;
    }

    /** Takes the present state, and returns whether the alert is being missed. */
    boolean update(Result result, Truth truth) {
        Verdict said = result.alerts().getOrDefault(alert.name(), Verdict.UNCERTAIN);
        Verdict actual = truth.verdict(alert);
        boolean over = said == Verdict.NO || actual == Verdict.NO || truth.kind() == Truth.Kind.UNDEFINED;
        raised = !over && (raised || said == Verdict.YES);
        if (actual != Verdict.YES || said == Verdict.YES) {
            end();
            return false;
        }
        if (start == null) {
            start = tally.mark();
            peak = truth.value();
        }
        peak = alert.above() ? Math.max(peak, truth.value()) : Math.min(peak, truth.value());
        boolean blind = result.status() == Result.Status.STALE || result.status() == Result.Status.UNKNOWN;
        missed |= said == Verdict.NO || (blind && !raised);
        return missed;
    }

    void end() {
        if (start != null && missed) {
            tally.findings.accept(new MissedAlert(query, tally.stretchSince(start), alert, peak));
        }
        start = null;
        missed = false;
    }
}
