package io.polyband.audit;

import io.polyband.audit.CorrectedHistory.Origin;
import io.polyband.coordinator.Result;
import io.polyband.coordinator.Result.Fault;
import io.polyband.coordinator.Result.Status;
import io.polyband.query.Alert;
import io.polyband.query.Query;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one query's corrected history: a record whenever what is to be said differs from what was said last. */
final class Corrector {
    private static final Fault UNDEFINED = new Fault("the ticks give the formula no certain value", List.of());
    private static final Fault ABOVE_BOUND = new Fault("the error is above the bound", List.of());

    private final CorrectedHistory history;
    private @Nullable Result last;
    private @Nullable Origin lastOrigin;

    Corrector(CorrectedHistory history) {
        this.history = history;
    }

    /** Lets a published result stand from {@code ts}, which is later than its own time if it was false before. */
    void keep(Result result, Origin origin, long ts) {
        if (origin != lastOrigin || !result.equals(last)) {
            remember(result, origin);
            history.add(result.at(ts), origin);
        }
    }

    /** Says what is true from {@code ts}, in place of the standing result if there is one. */
    void correct(Truth truth, @Nullable Result standing, long ts) {
        Result timeless = describe(truth, standing);
        if (lastOrigin != Origin.CORRECTED || !timeless.equals(last)) {
            remember(timeless, Origin.CORRECTED);
            history.add(timeless.at(ts), Origin.CORRECTED);
        }
    }

    boolean isCorrecting() {
        return lastOrigin == Origin.CORRECTED;
    }

    private void remember(Result result, Origin origin) {
        last = result;
        lastOrigin = origin;
    }

    private static Result describe(Truth truth, @Nullable Result standing) {
        Query query = truth.query();
        double value = truth.value();
        double reach = Math.max(value - truth.low(), truth.high() - value);
        double error = reach == 0 ? 0 : Math.nextUp(reach);
        Status status =
                Double.isNaN(value) ? Status.UNKNOWN : error <= query.bound().at(value) ? Status.OK : Status.DEGRADED;
        Fault fault = status == Status.OK ? null : status == Status.DEGRADED ? ABOVE_BOUND : UNDEFINED;
        Map<String, Alert.Verdict> verdicts = new LinkedHashMap<>();
        query.alerts().forEach(alert -> verdicts.put(alert.name(), truth.verdict(alert)));
        return new Result(
                query.id(),
                0,
                status,
                value,
                error,
                fault,
                false,
                standing == null ? query.revision() : standing.revision(),
                verdicts,
                null,
                truth.digest(),
                standing == null ? Result.NO_RUN : standing.run(),
                standing == null ? null : standing.instance());
    }
}
