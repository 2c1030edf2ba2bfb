package io.polyband.band;

import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.query.Query;
import java.util.function.BiConsumer;

/**
 * Chooses bands from what the sources have said, which is all that it hears. Its bands must pass the coordinator's own
 * check, or results are degraded. An item can be sent a band only after its first statement. If the plan that follows that statement sends it none, it has band 0.
 *
 * <p>A policy starts empty after every restart, but bands are saved, so a first statement may come with one. It is called from one thread, and should be deterministic.
 */
public interface Policy {

    /** Adds a query, or replaces the one with its id. Near an alert's threshold this happens often. */
    void put(Query query);

    void remove(String id);

    /** Hears a statement. Under load an item's older statements may be left out, but never its newest. */
    void observe(Statement statement);

    /**
     * Decides, after all that happened up to the event time {@code now}. It hands over only the bands that change, as
     * each is a message. With no delay it is called again at the same time until the sources have nothing more to say,
     * so it must come to an end. It is called for every timestamp with a statement, and should then be cheap.
     */
    void plan(long now, BiConsumer<String, Band> bands);

    /** Whether an item that it has sent no band is meant to have band 0, and not merely of no concern to it. */
    default boolean reads(String item) {
        return true;
    }

    /** An item's last stated value, for a policy that wraps this one. NaN if it has none, or if values are not kept. */
    default double valueOf(String item) {
        return Double.NaN;
    }

    /** Its side in bargaining with other shards. Ask anew each time. */
    default Bargainer bargainer() {
        return Bargainer.NONE;
    }

    /** How many solver runs there have been. */
    long recomputations();
}
