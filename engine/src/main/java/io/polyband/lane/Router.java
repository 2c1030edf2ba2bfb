package io.polyband.lane;

import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends each statement to the shards that have subscribed to its item, and to no other. Not thread-safe. */
public final class Router {

    private static final class Route {
        final BitSet shards = new BitSet();

        @Nullable
        Statement inForce;
    }

    private final Map<String, Route> routes = new HashMap<>();
    private Map<Integer, Statements> outgoing = new HashMap<>();

    /** The routes whose statement or readers have changed. */
    private Set<Route> changed = new LinkedHashSet<>();

    /** Subscribes a shard from {@code ts} on, and answers with the statement in force. Returns whether it is the first. */
    public boolean subscribe(String item, int shard, long ts) {
        Route route = routes.computeIfAbsent(item, key -> new Route());
        int others = route.shards.cardinality();
        if (others == 1) {
            to(route.shards.nextSetBit(0)).shared().add(item);
        }
        if (others > 0) {
            to(shard).shared().add(item);
        }
        route.shards.set(shard);
        if (route.inForce != null) {
            to(shard).statements().add(route.inForce.repeatedAt(ts));
            changed.add(route);
        }
        return others == 0;
    }

    /** Ends a subscription at {@code ts}. Returns whether it was the last. */
    public boolean unsubscribe(String item, int shard, long ts) {
        Route route = Objects.requireNonNull(routes.get(item));
        route.shards.clear(shard);
        to(shard).statements().add(Statement.withdrawal(item, ts));
        changed.add(route);
        if (route.shards.isEmpty()) {
            routes.remove(item);
        }
        return route.shards.isEmpty();
    }

    public void route(Statement statement) {
        Route route = routes.get(statement.item());
        if (route != null) {
            route.inForce = statement;
            changed.add(route);
            for (int shard = route.shards.nextSetBit(0); shard >= 0; shard = route.shards.nextSetBit(shard + 1)) {
                to(shard).statements().add(statement);
            }
        }
    }

    /** What has been said since the last call. */
    public Collection<Statements> takeStatements() {
        Collection<Statements> taken = outgoing.values();
        outgoing = new HashMap<>();
        return taken;
    }

    /** The items whose statement or readers have changed since the last call. */
    public List<Stated.Item> takeChanged() {
        List<Stated.Item> items = new ArrayList<>();
        for (Route route : changed) {
            if (route.inForce != null) {
                items.add(new Stated.Item(route.inForce, route.shards.cardinality()));
            }
        }
        changed = new LinkedHashSet<>();
        return items;
    }

    private Statements to(int shard) {
        return outgoing.computeIfAbsent(shard, key -> new Statements(key, new ArrayList<>(), new ArrayList<>()));
    }
}
