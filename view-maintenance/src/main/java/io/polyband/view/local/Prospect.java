package io.polyband.view.local;

import io.polyband.view.estimate.Estimator;
import io.polyband.view.estimate.Expiry;
import io.polyband.view.estimate.Gap;
import io.polyband.view.field.Value;
import io.polyband.view.policy.Candidate;
import io.polyband.view.window.KeyCount;
import io.polyband.view.window.SlidingWindows;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A candidate in one evaluation: its count, its entry, and the estimates that follow from them. */
final class Prospect implements Candidate {
    /** One "no such key" may be a slip of the service, so the old value stands, but with this much doubt. */
    private static final double RISK_WHEN_NOT_FOUND = 0.5;

    final KeyCount count;
    final Entry entry;
    private final Moment moment;

    /** What the candidates of one evaluation share. {@code now} is by the clock that stamps look-ups. */
    record Moment(ViewSpec spec, Estimator estimator, long windowEnd, long now) {}

    Prospect(KeyCount count, Entry entry, Moment moment) {
        this.count = count;
        this.entry = entry;
        this.moment = moment;
    }

    @Override
    public String key() {
        return count.key();
    }

    @Override
    public long windowEnd() {
        return moment.windowEnd();
    }

    @Override
    public @Nullable Map<String, Value> fields() {
        return entry.fields;
    }

    @Override
    public double age() {
        return windows().slides(Math.max(0, moment.now() - entry.fetchedAt));
    }

    @Override
    public double stay() {
        return windows().slides(count.latest() + windows().size() - windowEnd());
    }

    @Override
    public Expiry expiry() {
        return moment.estimator().expiry(entry.history, age(), entry.activity());
    }

    @Override
    public double regularity() {
        return moment.estimator().regularity(entry.history);
    }

    @Override
    public double risk() {
        return riskAfter(sinceLookup());
    }

    @Override
    public double riskAfterLookup(double slides) {
        if (entry.fields != null) {
            return moment.estimator()
                    .riskAgain(entry.history, sinceLookup(), ahead(slides), count.count(), entry.fields);
        }
        // With no value to go by, expect a verdict to last.
        return moment.spec().where().fields().isEmpty()
                ? -Math.expm1(-moment.estimator().expectedChanges(entry.history, ahead(slides)))
                : 0;
    }

    @Override
    public boolean servesEvents() {
        return moment.spec().use() != ViewSpec.Use.WINDOWS;
    }

    @Override
    public double presence(double slides) {
        if (servesEvents()) {
            return entry.activity();
        }
        double open = Math.min(slides, windows().slides(windows().size()));
        return slides <= stay() ? 1 : -Math.expm1(-entry.activity() * open);
    }

    /** The chance that the answer is wrong as of the window's end, which a look-up on a backlog is long after. */
    double riskAtWindowEnd() {
        double age = windows().slides(windowEnd() - entry.fetchedAt);
        return riskAfter(new Gap(Math.min(0, age), Math.abs(age), entry.eventsSinceFetch));
    }

    /** The chance that the fields are wrong for an event this long after their look-up, or before it. */
    double riskAtAge(double age) {
        return riskAfter(new Gap(Math.min(0, age), Math.abs(age), Math.max(0, age) * entry.activity()));
    }

    /** How many answers depend on the key: its row, or its events. */
    double weight() {
        return servesEvents() ? count.count() : 1;
    }

    private Gap sinceLookup() {
        return new Gap(age(), entry.eventsSinceFetch);
    }

    private double riskAfter(Gap gap) {
        if (entry.fields == null) {
            return entry.notFound && entry.rests(moment.now(), windowEnd())
                    ? moment.estimator().riskOfNotFound()
                    : moment.estimator().riskOfMissing(count.count());
        }
        double risk = moment.estimator().risk(entry.history, gap, count.count(), entry.fields);
        return entry.notFound ? Math.max(risk, RISK_WHEN_NOT_FOUND) : risk;
    }

    private Gap ahead(double slides) {
        return new Gap(slides, slides * entry.activity());
    }

    private SlidingWindows windows() {
        return moment.spec().windows();
    }
}
