package io.polyband.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows which query answers under each id. A plain query comes before an instance, and an older instance before a newer.
 * The others wait, without results, until the id is free. Not thread-safe.
 */
final class Register {
    private final Map<String, StandingQuery> owners = new LinkedHashMap<>();
    private final Map<String, Deque<StandingQuery>> waiting = new HashMap<>();
    private final int[] queriesByStatus = new int[Result.Status.values().length];
    private final Consumer<StandingQuery> touch;

    /** Each query that is to publish anew is handed to {@code touch}. */
    Register(Consumer<StandingQuery> touch) {
        this.touch = touch;
    }

    @Nullable
    StandingQuery ownerOf(String id) {
        return owners.get(id);
    }

    Collection<StandingQuery> owners() {
        return owners.values();
    }

    boolean isWaiting(StandingQuery query) {
        return !waiting.isEmpty() && !query.equals(owners.get(query.query.id()));
    }

    /** Enters a query, which takes the place of an earlier one of its own if there is one. */
    void enter(StandingQuery query, @Nullable StandingQuery earlier) {
        String id = query.query.id();
        StandingQuery owner = owners.get(id);
        if (owner != null && !owner.equals(earlier)) {
            Deque<StandingQuery> line = waiting.computeIfAbsent(id, first -> new ArrayDeque<>());
            line.remove(earlier);
            line.add(query.instance == null ? owner : query);
        }
        seat(id, owner == null || owner.equals(earlier) || query.instance == null ? query : owner);
    }

    void leave(StandingQuery query) {
        String id = query.query.id();
        Deque<StandingQuery> line = waiting.get(id);
        StandingQuery next = owners.get(id);
        if (query.equals(next)) {
            next = line == null ? null : line.poll();
        } else {
            requireNonNull(line).remove(query);
        }
        if (line != null && line.isEmpty()) {
            waiting.remove(id);
        }
        seat(id, next);
    }

    /** Notes that a query's last result has changed. */
    void count(@Nullable Result before, @Nullable Result after) {
        if (before != null) {
            queriesByStatus[before.status().ordinal()]--;
        }
        if (after != null) {
            queriesByStatus[after.status().ordinal()]++;
        }
    }

    int count(Result.Status status) {
        return queriesByStatus[status.ordinal()];
    }

    private void seat(String id, @Nullable StandingQuery query) {
        StandingQuery before = query == null ? owners.remove(id) : owners.put(id, query);
        if (before != null) {
            count(before.last(), null);
            before.forgetLast();
        }
        if (query != null) {
            query.contested = !waiting.isEmpty() && waiting.containsKey(id);
            touch.accept(query);
        }
    }
}
