package io.polyband.solver.paper;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Readers;
import org.jspecify.annotations.Nullable;

/** What a policy knows of one item: its last value, how fast it moves, who reads it, and the band it was last sent. */
final class TrackedItem {
    /** Until it has moved, an item is taken to be like a share: this part of its value in a millisecond. */
    private static final double ASSUMED_PACE = 4e-6;

    /** Combining the bands of all readers afresh waits until one in this many has changed, or the item has spoken. */
    private static final int READERS_PER_CHANGE = 64;

    final String name;
    final Readers<Assignment> readers = new Readers<>();

    @Nullable
    Band sent;

    /** Refreshes heard while none of its queries asked for a band, because each still lacked another item. */
    int refreshesUnasked;

    /** A band that is nowhere wider than any reader asks for, and how often they have changed since it was exact. */
    private @Nullable Band narrowest;

    private long changes;

    /** Whether {@link #narrowest} is to be worked out afresh. */
    private boolean outdated;

    private boolean passedOver;

    private double lastMove;

    private double value = Double.NaN;
    private double statedBand;
    private long heardAt;
    private double squaredMoves;
    private double elapsed;

    TrackedItem(String name) {
        this.name = name;
    }

    /** Takes a statement with a value, and says whether that value is new. */
    boolean hear(Statement statement) {
        boolean moved = statement.value() != value;
        if (isKnown()) {
            double move = statement.value() - value;
            lastMove = Math.abs(move);
            squaredMoves = Math.min(squaredMoves + move * move, Double.MAX_VALUE / 2);
            elapsed += Math.max(0, statement.ts() - heardAt);
        }
        value = statement.value();
        statedBand = statement.band();
        heardAt = statement.ts();
        outdated = true;
        return moved;
    }

    /** Notes that a reader asks for another band, or for none. */
    void ask(@Nullable Band band) {
        outdated |= ++changes * READERS_PER_CHANGE >= readers.size();
        if (!outdated) {
            narrow(band);
        }
    }

    /**
     * A band that is nowhere wider than any that the readers ask for; null if none does. An item that thousands of
     * queries share tightens at once for each of them, but is not searched for a looser band every time.
     */
    @Nullable
    Band narrowest() {
        passedOver = !outdated && changes > 0;
        if (outdated) {
            narrowest = null;
            for (int index = 0; index < readers.size(); index++) {
                narrow(readers.query(index).band(readers.slot(index)));
            }
            changes = 0;
            outdated = false;
        }
        return narrowest;
    }

    /** Whether {@link #narrowest} last passed over a change that could have widened the band. */
    boolean mayAllowMore() {
        return passedOver;
    }

    private void narrow(@Nullable Band band) {
        if (band != null) {
            narrowest = narrowest == null ? band : Narrowest.of(narrowest, band);
        }
    }

    boolean isKnown() {
        return !Double.isNaN(value);
    }

    double value() {
        return value;
    }

    /**
     * The item's typical move in a fixed time. The paper samples the whole trace each minute. A policy hears only
     * refreshes, so it adds up their squares, a sum that depends little on the band, and counts the silence since the
     * last one as a move somewhere within the band.
     */
    double rate(long now) {
        double time = elapsed + Math.max(0, now - heardAt);
        double rate = Math.sqrt((squaredMoves + statedBand * statedBand / 3) / time);
        return rate > 0 && Double.isFinite(rate) ? rate : ASSUMED_PACE * (value == 0 ? 1 : Math.abs(value));
    }

    /** A band that saves most refreshes at the present pace. */
    Band interimBand() {
        return Band.fixed(Math.min(2 * lastMove, Double.MAX_VALUE));
    }

    /** Halves the weight of all moves so far. */
    void fade() {
        squaredMoves /= 2;
        elapsed /= 2;
    }
}
