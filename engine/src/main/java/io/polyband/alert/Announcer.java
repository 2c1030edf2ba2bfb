package io.polyband.alert;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Follows the alerts of some queries, and announces each verdict that differs from the last and has held for its time. That is
 * event time. While the clock rests the wall clock counts too, or a feed that dies would never be announced. Not thread-safe.
 */
public final class Announcer {
    /** The alerts of one query. */
    public record Saved(String query, List<AlertState> alerts) {}

    /** When the first of a query's waiting verdicts is due, and the wall time at which the query was last heard of. */
    private record Wait(long due, String query, long heardAt) {}

    private static final long NOT_RESTING = Long.MAX_VALUE;
    private static final long UNTIL_FIRST_TIME = Long.MAX_VALUE;

    private final Consumer<AlertChange> out;
    private final Map<String, List<AlertState>> alerts = new HashMap<>();
    private final Map<String, Wait> waiting = new HashMap<>();
    private final NavigableSet<Wait> byDue =
            new TreeSet<>(Comparator.comparingLong(Wait::due).thenComparing(Wait::query));

    /**
     * The queries with an alert that has gone since the time last moved. While the clock rests it can come back with the same
     * timestamp, and then only the count of its changes tells the new ones from the old.
     */
    private final Set<String> bereft = new HashSet<>();

    private Set<String> unsaved = new HashSet<>();
    private long restingSince = NOT_RESTING;
    private long goneAt = Long.MIN_VALUE;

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
            AlertState state = Objects.requireNonNullElse(before.remove(ruling.alert()), AlertState.first(ruling, 0));
            after.add(settle(state.then(result.only(ruling)), result.ts()));
        }
        for (AlertState gone : before.values()) {
            Optional<AlertChange> end = gone.end(result);
            end.ifPresent(out);
            after.add(AlertState.first(
                    gone.announced(), end.map(AlertChange::number).orElse(gone.changes())));
            bereft.add(result.query());
            goneAt = Math.max(goneAt, result.ts());
        }
        put(result.query(), after, now);
    }

    /** Hears that all results up to and including {@code time} have come. */
    public void pass(long time, boolean resting, long now) {
        restingSince = resting ? Math.min(restingSince, now) : NOT_RESTING;
        long utmost = time + 1 + (resting ? Math.max(0, now - restingSince) : 0);
        for (Wait wait : List.copyOf(byDue.headSet(new Wait(utmost + 1, "", 0), false))) {
            long until = time + 1 + (resting ? Math.max(0, now - Math.max(restingSince, wait.heardAt())) : 0);
            if (wait.due() <= until) {
                put(
                        wait.query(),
                        of(wait.query()).map(state -> settle(state, until)).toList(),
                        wait.heardAt());
            }
        }
        goneAt = goneAt == UNTIL_FIRST_TIME ? time + 1 : goneAt;
        if (!bereft.isEmpty() && time >= goneAt) {
            for (String query : bereft) {
                store(query, of(query).filter(AlertState::decided).toList());
            }
            bereft.clear();
        }
    }

    /** Takes back a query's saved alerts. They wait until the run has published the query again. */
    public void restore(Saved saved) {
        alerts.put(saved.query(), saved.alerts());
        if (!saved.alerts().stream().allMatch(AlertState::decided)) {
            bereft.add(saved.query());
            goneAt = UNTIL_FIRST_TIME;
        }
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

    private Stream<AlertState> of(String query) {
        return alerts.getOrDefault(query, List.of()).stream();
    }

    private AlertState settle(AlertState state, long until) {
        Judgement cause = state.pending();
        if (cause == null || due(cause) > until) {
            return state;
        }
        AlertChange change = new AlertChange(cause, state.announced().verdict(), state.changes() + 1);
        out.accept(change);
        return new AlertState(change.ruling(), true, change.number(), null);
    }

    private static long due(Judgement cause) {
        return cause.ts() + cause.rulings().get(0).holdMs();
    }

    private void put(String query, List<AlertState> states, long heardAt) {
        store(query, states);
        Optional.ofNullable(waiting.remove(query)).ifPresent(byDue::remove);
        states.stream()
                .flatMap(state -> Stream.ofNullable(state.pending()))
                .mapToLong(Announcer::due)
                .min()
                .ifPresent(due -> byDue.add(waiting.computeIfAbsent(query, id -> new Wait(due, id, heardAt))));
    }

    private void store(String query, List<AlertState> states) {
        alerts.compute(query, (id, old) -> states.isEmpty() ? null : states);
        unsaved.add(query);
    }
}
