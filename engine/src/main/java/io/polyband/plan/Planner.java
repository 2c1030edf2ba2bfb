package io.polyband.plan;

import io.polyband.clock.TickClock;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.filter.Statement;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Knows one shard's queries, and keeps the shard subscribed to the items that they read. A subscription and its query
 * take effect at the same time, so a query never lacks an item. Subscriptions are not saved, but made afresh in each
 * run's first epoch. Not thread-safe.
 */
public final class Planner {

    /** Takes an epoch's subscriptions, and then its plan. */
    public interface Output {
        void subscribe(long epoch, Subscriptions subscriptions);

        void plan(Plan plan);
    }

    private record InForce(QueryChange definition, List<String> items, boolean live) {}

    private final int shard;
    private final Predicate<String> owns;
    private final ToIntFunction<String> laneOf;
    private final Output out;
    private final EpochQueue<Briefing> briefings = new EpochQueue<>();
    private final EpochQueue<QueryChange> records = new EpochQueue<>();
    private final Map<String, InForce> queries = new HashMap<>();
    private final Map<String, Integer> readers = new HashMap<>();

    /** When each removal takes effect that may not have been published yet. */
    private final Map<String, Long> removals = new HashMap<>();

    /** The ids whose saved entry is out of date. */
    private final Set<String> unsaved = new HashSet<>();

    /** What the last checkpoint held, until the run has opened. */
    private final Map<String, SavedQuery> saved = new LinkedHashMap<>();

    /** The file's queries, until the first epoch. */
    private @Nullable Collection<Query> file;

    // Of the epoch that is being planned.
    private List<QueryChange> changes = new ArrayList<>();
    private Map<String, Boolean> wasRead = new LinkedHashMap<>();
    private Set<String> unbanded = new LinkedHashSet<>();

    /** A planner for the shard that {@code owns} some ids, with its part of the saved queries. */
    public Planner(
            int shard,
            Predicate<String> owns,
            ToIntFunction<String> laneOf,
            Collection<Query> file,
            Collection<SavedQuery> saved,
            Output out) {
        this.shard = shard;
        this.laneOf = laneOf;
        this.owns = owns;
        this.file = file.stream().filter(query -> owns.test(query.id())).toList();
        this.out = out;
        saved.forEach(query -> this.saved.put(query.id(), query));
    }

    public void accept(Briefing briefing) {
        briefings.add(briefing.epoch().number(), briefing);
    }

    /** Takes a record of the queries topic whose id is this shard's. */
    public void accept(long epoch, QueryChange record) {
        records.add(epoch, record);
    }

    /** Plans the epochs up to this one, of which all has been heard. */
    public void complete(long epoch) {
        briefings.takeUpTo(epoch).forEach(this::plan);
    }

    /** Names each query that need no longer be saved, and hands over each that has changed since the last call. */
    public void snapshotChanges(Consumer<String> remove, Consumer<SavedQuery> store) {
        for (String id : unsaved) {
            InForce query = queries.get(id);
            if (query != null) {
                store.accept(
                        new SavedQuery(id, query.live() ? query.definition() : null, digestOf(query.definition())));
            } else if (removals.containsKey(id)) {
                store.accept(new SavedQuery(id, null, ""));
            } else {
                remove.accept(id);
            }
        }
        unsaved.clear();
    }

    private void plan(Briefing briefing) {
        Epoch epoch = briefing.epoch();
        if (file != null) {
            briefing.inherited().stream().filter(query -> owns.test(query.id())).forEach(this::inherit);
            open(file, epoch);
            file = null;
        }
        for (QueryChange record : records.takeUpTo(epoch.number())) {
            apply(record, epoch);
        }
        if (briefing.onlyIds() != null) {
            Set<String> known = new HashSet<>(briefing.onlyIds());
            List.copyOf(queries.keySet()).stream()
                    .filter(id -> !known.contains(id))
                    .forEach(id -> apply(QueryChange.remove(id), epoch));
        }
        if (!epoch.opening()) {
            saved.clear();
        }
        removals.entrySet().removeIf(removal -> isPublished(removal.getKey(), removal.getValue(), epoch));

        subscribe(epoch);
        List<Statement> recalled = briefing.recalled().stream()
                .filter(statement -> readers.containsKey(statement.item()))
                .map(statement -> statement.ts() < epoch.from() ? statement.repeatedAt(epoch.from()) : statement)
                .toList();
        out.plan(new Plan(shard, epoch, changes, recalled));
        changes = new ArrayList<>();
    }

    private void inherit(QueryChange query) {
        saved.put(query.id(), new SavedQuery(query.id(), query.query() == null ? null : query, ""));
    }

    private void open(Collection<Query> fileQueries, Epoch epoch) {
        fileQueries.forEach(query -> put(QueryChange.put(query), false, epoch));
        for (SavedQuery query : saved.values()) {
            if (!queries.containsKey(query.id())) {
                put(query.live() == null ? QueryChange.remove(query.id()) : query.live(), true, epoch);
            }
        }
    }

    private void apply(QueryChange record, Epoch epoch) {
        InForce before = queries.get(record.id());
        QueryChange old = before == null ? QueryChange.remove(record.id()) : before.definition();
        QueryChange change = record.after(old);
        if ((before == null || before.live()) && !change.equals(old)) {
            put(change, true, epoch);
        }
    }

    private void put(QueryChange change, boolean live, Epoch epoch) {
        String id = change.id();
        List<String> items =
                change.query() == null ? List.of() : change.query().compile().items();
        InForce before =
                change.query() == null ? queries.remove(id) : queries.put(id, new InForce(change, items, live));
        items.forEach(item -> count(item, 1));
        if (before != null) {
            before.items().forEach(item -> count(item, -1));
        }
        removals.compute(id, (key, old) -> change.query() == null ? epoch.from() : null);
        changes.add(change);

        SavedQuery earlier = saved.get(id);
        boolean asSaved = earlier != null && earlier.digest().equals(digestOf(change));
        if (epoch.opening() && !asSaved && epoch.time() != TickClock.NONE) {
            unbanded.addAll(items);
        }
        if (!asSaved
                || before != null
                || !Objects.equals(Objects.requireNonNull(earlier).live(), live ? change : null)) {
            unsaved.add(id);
        }
    }

    private void count(String item, int change) {
        wasRead.putIfAbsent(item, readers.containsKey(item));
        readers.merge(item, change, (count, more) -> count + more == 0 ? null : count + more);
    }

    private boolean isPublished(String id, long from, Epoch epoch) {
        boolean published = from <= epoch.horizon();
        if (published) {
            unsaved.add(id);
        }
        return published;
    }

    private void subscribe(Epoch epoch) {
        if (wasRead.isEmpty()) {
            return;
        }
        Map<Integer, Subscriptions> byLane = new TreeMap<>();
        Function<String, Subscriptions> of = item -> byLane.computeIfAbsent(
                laneOf.applyAsInt(item),
                lane -> new Subscriptions(lane, shard, new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
        wasRead.forEach((item, was) -> {
            if (was != readers.containsKey(item)) {
                (was ? of.apply(item).removed() : of.apply(item).added()).add(item);
            }
        });
        unbanded.forEach(item -> of.apply(item).unbanded().add(item));
        byLane.values().forEach(subscriptions -> out.subscribe(epoch.number(), subscriptions));
        wasRead = new LinkedHashMap<>();
        unbanded = new LinkedHashSet<>();
    }

    private static String digestOf(QueryChange change) {
        return change.query() == null ? "" : Digest.of(change.query());
    }
}
