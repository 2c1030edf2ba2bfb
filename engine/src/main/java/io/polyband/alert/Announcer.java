package io.polyband.alert;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Follows the alerts of some queries, and announces each verdict that differs from the last and has held for its time. That is
 * event time. While the clock rests the wall clock counts too, or a feed that dies would never be announced. Not thread-safe.
 */
public final class Announcer {
    /** The alerts of one query. */
    public record Saved(String query, List<AlertState> alerts) {}

    private static final long NOT_RESTING = Long.MAX_VALUE;

    private final Consumer<AlertChange> out;
    private final Map<String, List<AlertState>> alerts = new HashMap<>();

    /** For each query with a verdict that waits, the wall time at which it was last heard of. */
    private final Map<String, Long> waiting = new LinkedHashMap<>();

    private Set<String> unsaved = new HashSet<>();
    private long restingSince = NOT_RESTING;

    public Announcer(Consumer<AlertChange> out) {
        this.out = out;
    }

    /** Takes a query's next result at the wall time {@code now}. */
    public void accept(Judgement result, long now) {
        if (result.rulings().isEmpty() && !alerts.containsKey(result.query())) {
            return;
        }
        Map<String, AlertState> before = new LinkedHashMap<>();
        for (AlertState state : alerts.getOrDefault(result.query(), List.of())) {
            before.put(state.announced().alert(), settle(state, result.ts()));
        }
        List<AlertState> after = new ArrayList<>(result.rulings().size());
        for (Judgement.Ruling ruling : result.rulings()) {
            AlertState state = Objects.requireNonNullElse(before.remove(ruling.alert()), AlertState.first(ruling));
            after.add(settle(state.then(result.only(ruling)), result.ts()));
        }
        before.values().forEach(gone -> gone.end(result).ifPresent(out));
        put(result.query(), after, now);
    }

    /** Hears that all results up to and including {@code time} have come. */
    public void pass(long time, boolean resting, long now) {
        restingSince = resting ? Math.min(restingSince, now) : NOT_RESTING;
        new LinkedHashMap<>(waiting).forEach((query, heardAt) -> {
            long until = time + 1 + (resting ? Math.max(0, now - Math.max(restingSince, heardAt)) : 0);
            List<AlertState> before = alerts.getOrDefault(query, List.of());
            if (before.stream().anyMatch(state -> isDue(state, until))) {
                put(query, before.stream().map(state -> settle(state, until)).toList(), heardAt);
            }
        });
    }

    /** Takes back a query's saved alerts. They wait until the run has published the query again. */
    public void restore(Saved saved) {
        alerts.put(saved.query(), saved.alerts());
    }

    /** Names each query whose alerts have gone since the last call, and hands over those that have changed. */
    public void snapshotChanges(Consumer<String> remove, Consumer<Saved> store) {
        for (String query : unsaved) {
            List<AlertState> states = alerts.get(query);
            if (states == null) {
                remove.accept(query);
            } else {
                store.accept(new Saved(query, states));
            }
        }
        unsaved = new HashSet<>();
    }

    private AlertState settle(AlertState state, long until) {
        Judgement cause = state.pending();
        if (cause == null || !isDue(state, until)) {
            return state;
        }
        AlertChange change = new AlertChange(cause, state.announced().verdict(), state.changes() + 1);
        out.accept(change);
        return new AlertState(change.ruling(), true, change.number(), null);
    }

    private static boolean isDue(AlertState state, long until) {
        Judgement cause = state.pending();
        return cause != null && cause.ts() + cause.rulings().get(0).holdMs() <= until;
    }

    private void put(String query, List<AlertState> states, long heardAt) {
        alerts.compute(query, (id, old) -> states.isEmpty() ? null : states);
        waiting.compute(
                query, (id, old) -> states.stream().anyMatch(state -> state.pending() != null) ? heardAt : null);
        unsaved.add(query);
    }
}
