package io.polyband.filter;

import io.polyband.filter.Statement.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one item must speak. It suppresses against the band that it last <em>stated</em>, whatever it has been
 * asked for since, so each of its statements stays true until the next, however late or wrong the bands are.
 *
 * <p>Values come in event-time order. Each method returns what to send, if anything. Not thread-safe.
 */
public final class ItemFilter {
    private static final MathContext THREE_DIGITS = new MathContext(3, RoundingMode.DOWN);

    private final String item;
    private final boolean rounds;
    private Band wanted = Band.EXACT;
    private double latest = Double.NaN;

    /** The band with which a source that filters for itself sent the latest value, or NaN. */
    private double sourceBand = Double.NaN;

    private int changes;

    /** The statement in force, if it can cover further values. */
    private @Nullable Statement stated;

    // What `stated` covers, copied so that a suppressed value reads this object alone.
    private double low = Double.NaN;
    private double high = Double.NaN;

    public ItemFilter(String item) {
        this(item, false);
    }

    /** One that {@code rounds} cuts each band down to three digits, which makes its records shorter. */
    ItemFilter(String item, boolean rounds) {
        this.item = item;
        this.rounds = rounds;
    }

    /** Takes the item's value from {@code ts} on. */
    public @Nullable Statement onValue(long ts, double value, boolean late) {
        hold(value, Double.NaN);
        if (value >= low && value <= high) {
            return null;
        }
        if (Double.isNaN(latest) && stated != null && !stated.hasValue()) {
            return null;
        }
        return refresh(ts, late);
    }

    /** Passes on, unchanged, what a source that filters for itself has sent. */
    Statement onFilteredValue(long ts, double value, double band, boolean late) {
        boolean same = stated != null && stated.value() == value;
        hold(value, band);
        return state(ts, same ? Kind.NOTICE : Kind.REFRESH, latest, bandForLatest(), late);
    }

    /** Takes a new band. A tighter one is stated at once, as of {@code ts}; a looser one waits for the next refresh. */
    public @Nullable Statement onBand(long ts, Band band) {
        wanted = band;
        if (stated == null || !Double.isNaN(sourceBand)) {
            return null;
        }
        double tighter = wantedAt(stated.value());
        if (tighter >= stated.band()) {
            return null;
        }
        boolean stillCovered = latest >= stated.value() - tighter && latest <= stated.value() + tighter;
        return stillCovered ? state(ts, Kind.NOTICE, stated.value(), tighter, false) : refresh(ts, false);
    }

    /** States the latest value, whatever has been stated before. */
    Statement restate(long ts) {
        boolean same = stated != null && stated.value() == latest;
        return state(ts, same ? Kind.NOTICE : Kind.REFRESH, latest, bandForLatest(), false);
    }

    /** Says why the item is stale, with its last value. The next value is sent whatever it is. */
    Statement stale(long ts, Kind why, boolean late) {
        Statement stale = state(ts, why, latest, Double.isNaN(sourceBand) ? 0 : bandForLatest(), late);
        forgetStatement();
        return stale;
    }

    /** Takes back the statement in force, and forgets the band. */
    Statement withdraw(long ts) {
        wanted = Band.EXACT;
        forgetStatement();
        return new Statement(item, ts, Kind.WITHDRAWN, Double.NaN, 0, false, 0, !Double.isNaN(sourceBand));
    }

    /** Remembers a value without deciding anything. */
    void hold(double value, double bandAtSource) {
        double finite = Double.isFinite(value) ? value : Double.NaN;
        if (finite != latest && changes < Integer.MAX_VALUE) {
            changes++;
        }
        latest = finite;
        sourceBand = bandAtSource;
    }

    Band wanted() {
        return wanted;
    }

    double latest() {
        return latest;
    }

    double sourceBand() {
        return sourceBand;
    }

    private Statement refresh(long ts, boolean late) {
        return state(ts, Kind.REFRESH, latest, bandForLatest(), late);
    }

    private double bandForLatest() {
        return Double.isNaN(sourceBand) || Double.isNaN(latest) ? wantedAt(latest) : sourceBand;
    }

    private double wantedAt(double value) {
        double band = wanted.at(value);
        return rounds ? BigDecimal.valueOf(band).round(THREE_DIGITS).doubleValue() : band;
    }

    private Statement state(long ts, Kind kind, double value, double band, boolean late) {
        Statement statement = new Statement(item, ts, kind, value, band, late, changes, !Double.isNaN(sourceBand));
        changes = 0;
        forgetStatement();
        stated = statement;
        if (Double.isNaN(sourceBand)) {
            low = statement.low();
            high = statement.high();
        }
        return statement;
    }

    private void forgetStatement() {
        stated = null;
        low = Double.NaN;
        high = Double.NaN;
    }
}
