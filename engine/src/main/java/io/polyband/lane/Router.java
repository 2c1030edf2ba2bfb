package io.polyband.lane;

import io.polyband.family.RowChange;
import io.polyband.filter.Statement;
import java.util.ArrayList;
import java.util.Arrays;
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
        /** Sorted, with a shard once for each of its subscriptions. */
        int[] shards = {};

        @Nullable
        Statement inForce;

        int readers() {
            int readers = 0;
            for (int index = 0; index < shards.length; index++) {
                readers += isFirst(index) ? 1 : 0;
            }
            return readers;
        }

        boolean isFirst(int index) {
            return index == 0 || shards[index] != shards[index - 1];
        }

        boolean has(int shard) {
            return Arrays.binarySearch(shards, shard) >= 0;
        }
    }

    private final Map<String, Route> routes = new HashMap<>();
    private Map<Integer, Statements> outgoing = new HashMap<>();

    /** The routes whose statement or readers have changed. */
    private Set<Route> changed = new LinkedHashSet<>();

    /** Subscribes a shard from {@code ts} on, and answers with the statement in force. Returns whether it is the first. */
    public boolean subscribe(String item, int shard, long ts) {
        Route route = routes.computeIfAbsent(item, key -> new Route());
        int others = route.readers();
        if (!route.has(shard)) {
            if (others == 1) {
                to(route.shards[0]).shared().add(item);
            }
            if (others > 0) {
                to(shard).shared().add(item);
            }
            if (route.inForce != null) {
                to(shard).statements().add(route.inForce.repeatedAt(ts));
                changed.add(route);
            }
        }
        route.shards = Arrays.copyOf(route.shards, route.shards.length + 1);
        route.shards[route.shards.length - 1] = shard;
        Arrays.sort(route.shards);
        return others == 0;
    }

    /** Ends a subscription at {@code ts}. Returns whether it was the last. */
    public boolean unsubscribe(String item, int shard, long ts) {
        Route route = Objects.requireNonNull(routes.get(item));
        route.shards[Arrays.binarySearch(route.shards, shard)] = route.shards[route.shards.length - 1];
        route.shards = Arrays.copyOf(route.shards, route.shards.length - 1);
        Arrays.sort(route.shards);
        if (!route.has(shard)) {
            to(shard).statements().add(Statement.withdrawal(item, ts));
            changed.add(route);
        }
        if (route.shards.length == 0) {
            routes.remove(item);
        }
        return route.shards.length == 0;
    }

    public int subscriptions(String item) {
        Route route = routes.get(item);
        return route == null ? 0 : route.shards.length;
    }

    public void route(Statement statement) {
        Route route = routes.get(statement.item());
        if (route != null) {
            route.inForce = statement;
            changed.add(route);
            for (int index = 0; index < route.shards.length; index++) {
                if (route.isFirst(index)) {
                    to(route.shards[index]).statements().add(statement);
                }
            }
        }
    }

    public void send(int shard, RowChange row) {
        to(shard).rows().add(row);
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
                items.add(new Stated.Item(route.inForce, route.readers()));
            }
        }
        changed = new LinkedHashSet<>();
        return items;
    }

    private Statements to(int shard) {
        return outgoing.computeIfAbsent(
                shard, key -> new Statements(key, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(0)));
    }
}
