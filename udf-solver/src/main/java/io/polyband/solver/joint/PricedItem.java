package io.polyband.solver.joint;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Readers;
import org.jspecify.annotations.Nullable;

/** An item as the policy sees it. */
final class PricedItem {
    /** What a message costs if it crosses the source's own link, in messages within the job. */
private static final double METERED_COST = 100;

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

    /** What one unit of band costs the item's queries here. */ double ownPrice;

/** The same for its queries in other shards, for each unit of its variance. */
double priceElsewhere;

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

/** What one of its messages costs. */
double messageCost() { return statement != null && statement.metered() ? METERED_COST : 1; }

/** What one unit of band costs all its queries, in its own messages. */
double price() { return (ownPrice + priceElsewhere * movement.variance()) / messageCost(); }
}
