package io.polyband.job.view;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A view's metrics, and a line in the log for each minute in which its service fails. */
final class ViewMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(ViewMetrics.class);
    private static final long LOG_EVERY_MILLIS = 60_000;

    private final String view;
    private final Counter evaluations;
    private final Counter lookups;
    private final Counter failedLookups;
    private volatile double estimatedAccuracy = Double.NaN;
    private volatile long missing;
    private volatile int keys;
    private long warnedAt;

    ViewMetrics(MetricGroup operator, String view) {
        this.view = view;
        MetricGroup group = group(operator, view);
        evaluations = group.counter("evaluations");
        lookups = group.counter("lookups");
        failedLookups = group.counter("failedLookups");
        group.gauge("estimatedAccuracy", () -> estimatedAccuracy);
        group.gauge("missing", () -> missing);
        group.gauge("keys", () -> keys);
    }

    static MetricGroup group(MetricGroup operator, String view) {
        return operator.addGroup("polyband").addGroup("view", view);
    }

    void evaluated(Closing closing, long now) {
        evaluations.inc();
        lookups.inc(closing.lookups());
        failedLookups.inc(closing.failed());
        estimatedAccuracy = closing.estimatedAccuracy();
        missing = closing.missing();
        keys = closing.keys();
        if (closing.failed() > 0 && now - warnedAt >= LOG_EVERY_MILLIS) {
            warnedAt = now;
            LOG.warn("View '{}' got no answer for {} of its keys: {}.", view, closing.failed(), closing.reason());
        }
    }
}
