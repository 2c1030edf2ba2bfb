package io.polyband.summary;

import io.polyband.query.Periods;
import io.polyband.summary.PeriodSummary.Figure;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One query's period so far. Every figure comes from claims that held for some time, so it covers the truth if they do.
 *
 * @param standing the claim in force, as of the time up to which all has been counted
 * @param sums what has been counted of this period, at the places that this class names
 */
@SuppressWarnings("ArrayRecordComponent") // It is the account's own, and never compared.
public record Account(Periods periods, long from, long to, Claimed standing, double[] sums) {
    private static final int COVERED = 0;
    private static final int STALE = 1;
    private static final int CLAIMS = 2;
    private static final int AREA = 3;
    private static final int AREA_ERROR = 4;
    private static final int AREA_SIZE = 5;

    // Each of these is a low end, with the high end after it.
    private static final int FIRST = 6;
    private static final int LAST = 8;
    private static final int MIN = 10;
    private static final int MAX = 12;
    private static final int SUMS = 14;

    private static final double ROUNDING = 0x1p-51;

    static Account open(Periods periods, Claimed claim) {
        return new Account(periods, periods.startOf(claim.ts()), periods.endOf(claim.ts()), claim, new double[SUMS]);
    }

    /** Counts the standing claim up to the next, which is in this period or at its end. */
    Account then(Claimed next) {
        double millis = (double) (next.ts() - standing.ts());
        if (millis > 0 && !Double.isNaN(standing.value())) {
            double low = standing.value() - standing.error();
            double high = standing.value() + standing.error();
            boolean first = sums[COVERED] == 0;
            set(FIRST, first ? low : sums[FIRST], first ? high : sums[FIRST + 1]);
            set(LAST, low, high);
            set(MIN, first ? low : Math.min(low, sums[MIN]), first ? high : Math.min(high, sums[MIN + 1]));
            set(MAX, first ? low : Math.max(low, sums[MAX]), first ? high : Math.max(high, sums[MAX + 1]));
            sums[COVERED] += millis;
            sums[STALE] += standing.stale() ? millis : 0;
            sums[CLAIMS]++;
            sums[AREA] += standing.value() * millis;
            sums[AREA_ERROR] += standing.error() * millis;
            sums[AREA_SIZE] += (Math.abs(standing.value()) + standing.error()) * millis;
        }
        return new Account(periods, from, to, next, sums);
    }

    boolean isEmpty() {
        return sums[COVERED] == 0;
    }

    PeriodSummary summary() {
        Map<String, Figure> figures = new LinkedHashMap<>();
        if (!isEmpty()) {
            double error = sums[AREA_ERROR] + (sums[CLAIMS] + 2) * ROUNDING * sums[AREA_SIZE];
            figures.put("first", Figure.between(sums[FIRST], sums[FIRST + 1]));
            figures.put("last", Figure.between(sums[LAST], sums[LAST + 1]));
            figures.put("min", Figure.between(sums[MIN], sums[MIN + 1]));
            figures.put("max", Figure.between(sums[MAX], sums[MAX + 1]));
            figures.put("mean", new Figure(sums[AREA] / sums[COVERED], error / sums[COVERED]));
            figures.put("integral", new Figure(sums[AREA] / 1_000, error / 1_000));
            figures.values().removeIf(figure -> !Double.isFinite(figure.value() + figure.error()));
        }
        double length = (double) (to - from);
        return new PeriodSummary(standing.query(), from, to, sums[COVERED] / length, sums[STALE] / length, figures);
    }

    private void set(int at, double low, double high) {
        sums[at] = low;
        sums[at + 1] = high;
    }
}
