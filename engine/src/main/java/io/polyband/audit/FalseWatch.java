package io.polyband.audit;

import io.polyband.audit.Finding.FalseStretch;
import io.polyband.audit.Finding.Worst;
import io.polyband.coordinator.Result;
import org.jspecify.annotations.Nullable;

/** Joins the moments at which one query's results are false into stretches. */
final class FalseWatch {
    private final String query;
    private final Tally tally;
    private Tally.@Nullable Mark start;
    private @Nullable Worst worst;
    private boolean late;

    FalseWatch(String query, Tally tally) {
        this.query = query;
        this.tally = tally;
    }

    void falseNow(Falsehood falsehood, Result result, Truth truth) {
        start = start == null ? tally.mark() : start;
        Worst now = new Worst(tally.now, falsehood, truth.value(), result.value(), result.error());
        if (worst == null || isWorse(now, worst)) {
            worst = now;
            long since = Math.min(start.ts(), result.ts());
            late = late || (falsehood != Falsehood.ABOVE_BOUND && truth.restsOnLateTickSince(since));
        }
    }

    /** Ends the stretch, if there is one; {@code byLateTick} if a late tick caused the result that ends it. */
    void end(boolean byLateTick) {
        if (start != null && worst != null) {
            tally.violations += tally.weightSince(start);
            tally.findings.accept(new FalseStretch(query, tally.stretchSince(start), worst, late || byLateTick));
            start = null;
            worst = null;
            late = false;
        }
    }

    private static boolean isWorse(Worst one, Worst other) {
        return one.falsehood() != other.falsehood()
                ? one.falsehood().compareTo(other.falsehood()) < 0
                : excess(one) > excess(other);
    }

    private static double excess(Worst moment) {
        return moment.falsehood() == Falsehood.OUTSIDE_ERROR
                ? Math.abs(moment.trueValue() - moment.value()) - moment.error()
                : Math.abs(moment.trueValue() - moment.value());
    }
}
