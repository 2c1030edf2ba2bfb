package io.polyband.cli.dashboard;

import io.polyband.clock.TickClock;
import io.polyband.delivery.Totals;
import io.polyband.record.Stats;
import io.polyband.record.WebhookCounts;
import java.util.Map;

/** A page in Prometheus's text format. Every series has the job's name as the label {@code name}. */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final StringBuilder text = new StringBuilder();
    private final String job;

    Metrics(String job) {
        this.job = job;
    }

    /** A name that ends in {@code _total} is a counter's. */
    Metrics add(String name, String help, Number value) {
        return add(name, help, "", Map.of("", value));
    }

    Metrics add(String name, String help, String label, Map<String, ? extends Number> values) {
        if (!values.isEmpty()) {
            text.append("# HELP polyband_%1$s %2$s\n# TYPE polyband_%1$s %3$s\n"
                    .formatted(name, help, name.endsWith("_total") ? "counter" : "gauge"));
        }
        values.forEach((key, value) -> text.append("polyband_%s{name=%s%s} %s\n"
                .formatted(name, quoted(job), label.isEmpty() ? "" : "," + label + "=" + quoted(key), value)));
        return this;
    }

    /** Adds what the job's statistics say. */
    void add(Stats stats) {
        Totals totals = stats.totals();
        add("ticks_total", "Ticks read.", totals.ticks());
        add("late_ticks_total", "Ticks that came at or before the clock.", totals.lateTicks());
        add("dropped_ticks_total", "Ticks dropped because of ticks.max-items.", totals.droppedTicks());
        add("unused_ticks_total", "Ticks of items that no query read.", totals.unusedTicks());
        add("refreshes_total", "New values that the filter let through.", totals.refreshes());
        add("notices_total", "Other messages from the filter.", totals.notices());
        add("band_updates_total", "Bands sent in this run.", stats.bandUpdates());
        add("results_total", "Results published in this run.", stats.cost().results());
        if (stats.time() != TickClock.NONE) {
            add(
                    "clock_lag_seconds",
                    "How far the results were behind the job's wall clock at its last report.",
                    (stats.sentAt() - stats.time()) / 1e3);
        }
        WebhookCounts webhook = stats.webhook();
        if (webhook != null) {
            add(
                    "webhook_delivered_total",
                    "Changes of alerts that the webhook has taken in this run.",
                    webhook.delivered());
            add("webhook_failures_total", "Posts to the webhook that have failed in this run.", webhook.failures());
            add("webhook_rejected_total", "Changes of alerts that it would not take.", webhook.rejected());
            add("webhook_waiting", "Changes of alerts that have yet to be posted.", webhook.waiting());
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private static String quoted(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
