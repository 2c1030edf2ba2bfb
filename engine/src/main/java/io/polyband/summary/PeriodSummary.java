package io.polyband.summary;

import java.util.Map;

/**
 * One query over the time from {@code from} up to {@code to}.
 *
 * @param coverage the share of that time in which it had a value
 * @param staleShare the share in which it had one, but was stale
 * @param figures by name, over the time with a value; none if there was none
 */
public record PeriodSummary(
        String query, long from, long to, double coverage, double staleShare, Map<String, Figure> figures) {

    /** The true figure lies within {@code value} ± {@code error}. */
    public record Figure(double value, double error) {
        static Figure between(double low, double high) {
            double middle = low / 2 + high / 2;
            return new Figure(middle, Math.nextUp(Math.max(Math.nextUp(high) - middle, middle - Math.nextDown(low))));
        }
    }
}
