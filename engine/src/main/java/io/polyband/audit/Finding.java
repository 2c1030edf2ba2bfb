package io.polyband.audit;

import io.polyband.query.Alert;

/** Something that held of one query for a stretch of event time. */
public sealed interface Finding {

    String query();

    Stretch stretch();

    /**
     * From {@code from} up to, but without, {@code to}.
     *
     * @param ongoing whether it still held at the audit's end, which is then {@code to}
     */
    record Stretch(long from, long to, boolean ongoing) {}

    /**
     * The standing results were false throughout.
     *
     * @param late whether there is a sign that a late tick was the cause
     */
    record FalseStretch(String query, Stretch stretch, Worst worst, boolean late) implements Finding {}

    /**
     * The moment of a false stretch with the gravest falsehood, and of those the one furthest from the truth.
     *
     * @param trueValue NaN where it is undefined or not known
     * @param value what the result claimed, like {@code error}; NaN if it had none
     */
    record Worst(long ts, Falsehood falsehood, double trueValue, double value, double error) {}

    /**
     * The true value was past the threshold throughout, and no result said so.
     *
     * @param peak the true value that was furthest past it
     */
    record MissedAlert(String query, Stretch stretch, Alert alert, double peak) implements Finding {}

    /** The results could be shown neither true nor false. */
    record UncheckedStretch(String query, Stretch stretch, Obstacle obstacle) implements Finding {}
}
