package io.polyband.solver.joint;

import io.polyband.band.Quote;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Readers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An item as the policy sees it. */
final class PricedItem {
    /** What a message costs if it crosses the source's own link, in messages within the job. */
    private static final double METERED_COST = 100;

    /** An item whose queries cannot be evaluated yet has its band doubled after this many refreshes. */
    private static final int PATIENCE = 8;

    final String name;
    final Readers<Constraint> readers = new Readers<>();
    final Movement movement = new Movement();

    /** The size of its readers' formulas together. */
    long readersSize;

    @Nullable
    Statement statement;

    /** The stated value, or NaN. */
    double value = Double.NaN;

    /** The band that every query allows for. */
    double band;

    /** The queries' gains hold while the value stays within {@code reach} of {@code anchor}. */
    double anchor = Double.NaN;

    double reach;

    /** What the source was last sent. */
    Band sent = Band.EXACT;

    /** Whether a band is to go out in this round, in which case changing it further is free. */
    boolean sending;

    /** The band and reach that the prices ask for. They start the next pricing. */
    double idealBand;

    double idealReach;

    /** What one unit of band costs the item's queries here. */
    double ownPrice;

    /** The same for one unit of reach. */
    double reachPrice;

    /** The greatest ideal load among its queries here, and their greatest bend by it. */
    double fullest;

    double sharpest;

    /** The same figures for its queries in other shards, as last heard. */
    Quote elsewhere = Quote.NONE;

    boolean shared;

    /** Whether its band was chosen before the other shards had been heard. */
    boolean provisional;

    /** Whether the band that is to go out only follows another shard's narrower one, and so is no message. */
    boolean yields;

    /** The part of that price which comes from queries with slack. */
    double slackPrice;

    /** How many of its queries lack a value of some item. */
    int incompleteReaders;

    /** How many refreshes it has sent since that has been so. */
    int refreshesWhileWaiting;

    /** The widest band that it may have. */
    double cap;

    PricedItem(String name) {
        this.name = name;
    }

    boolean hasValue() {
        return !Double.isNaN(value);
    }

    /** The source has dropped its band by itself. */
    void forgetBand() {
        band = 0;
        sent = Band.EXACT;
    }

    boolean isInRange() {
        return Math.abs(value - anchor) <= reach;
    }

    /** Whether its source filters for itself, so that its messages cross that source's own link. */
    boolean isMetered() {
        return statement != null && statement.metered();
    }

    /** What one of its messages costs. */
    double messageCost() {
        return isMetered() ? METERED_COST : 1;
    }

    /** What one unit of band costs all its queries, in its own messages. */
    double price() {
        return (ownPrice + elsewhere.bandPrice() * movement.variance()) / messageCost();
    }

    /** While one of its queries cannot be evaluated, its band is kept to a few steps, and grows slowly. */
    void setCap() {
        if (incompleteReaders == 0) {
            refreshesWhileWaiting = 0;
            cap = Double.POSITIVE_INFINITY;
        } else {
            int doublings = refreshesWhileWaiting / PATIENCE;
            cap = Math.max(band, doublings == 0 ? 0 : Math.scalb(movement.step(), Math.min(doublings, 40)));
        }
    }

    /** Whether a solve has to choose its band. */
    boolean isWanted() {
        return hasValue() && readers.size() > 0;
    }

    Quote quote() {
        double variance = movement.variance();
        boolean known = Double.isFinite((ownPrice + reachPrice) / variance);
        return new Quote(
                known ? ownPrice / variance : 0,
                known ? reachPrice / variance : 0,
                fullest,
                sharpest,
                provisional ? Double.POSITIVE_INFINITY : band);
    }

    /** Fades what is known of some items' movement, and fixes the estimates for a solve. */
    static void estimateMovement(List<PricedItem> valued, double fade) {
        // An item that has not moved yet is taken to move, for its size, like the typical item that has.
        double[] relative = valued.stream()
                .filter(source -> source.movement.isKnown() && source.value != 0)
                .mapToDouble(source -> source.movement.squaredJumps() / (source.value * source.value))
                .sorted()
                .toArray();
        double typical = relative.length == 0 ? 1e-4 : relative[relative.length / 2];
        for (PricedItem source : valued) {
            source.movement.fade(fade);
            source.movement.estimate(source.sent.at(source.value), typical * source.value * source.value);
            source.setCap();
        }
    }
}
