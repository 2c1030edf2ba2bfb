package io.polyband.plan;

import static java.util.Objects.requireNonNull;

import io.polyband.clock.TickClock;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.family.FamilyChange;
import io.polyband.family.RowChange;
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
import java.util.stream.IntStream;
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

    private final Share share;
    private final FamilyReads familyReads;
    private final EpochQueue<RowChange> rows = new EpochQueue<>();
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

    /** A planner with its part of the saved queries. Families come from the clock, so those of the file are passed over. */
    public Planner(Share share, Collection<Query> file, Collection<SavedQuery> saved, Output out) {
        this.share = share;
        this.file = file.stream()
                .filter(query -> !query.isFamily() && share.owns().test(query.id()))
                .toList();
        this.out = out;
        familyReads = new FamilyReads(share.owns(), this::count);
        saved.forEach(query -> this.saved.put(query.id(), query));
    }

    public void accept(Briefing briefing) {
        briefings.add(briefing.epoch().number(), briefing);
    }

    /** Takes a record of the queries topic whose id is this shard's. */
    public void accept(long epoch, QueryChange record) {
        records.add(epoch, record);
    }

    /** Takes a change of a table's row, for an instance of this shard. */
    public void accept(long epoch, RowChange row) {
        rows.add(epoch, row);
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
            briefing.inherited().stream()
                    .filter(query -> share.owns().test(query.id()))
                    .forEach(this::inherit);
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

        List<RowChange> changedRows = rows.takeUpTo(epoch.number());
        familyReads.release();
        List<FamilyChange> families = familyReads.take(briefing.families(), changedRows);
        subscribe(epoch, share.shard() == 0 ? briefing.families() : List.of());
        List<Statement> recalled = briefing.recalled().stream()
                .filter(statement -> readers.containsKey(statement.item()))
                .map(statement -> statement.ts() < epoch.from() ? statement.repeatedAt(epoch.from()) : statement)
                .toList();
        out.plan(new Plan(share.shard(), share.shards(), epoch, changes, recalled, families, changedRows));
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

    private void subscribe(Epoch epoch, List<FamilyChange> families) {
        if (wasRead.isEmpty() && families.isEmpty()) {
            return;
        }
        List<FamilyChange> fromTicks = families.stream()
                .filter(change -> change.query() == null
                        || requireNonNull(change.query().from()).isTicks())
                .toList();
        Map<Integer, Subscriptions> byLane = new TreeMap<>();
        Function<Integer, Subscriptions> empty = lane -> new Subscriptions(
                lane,
                share.shard(),
                share.shards(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                fromTicks);
        IntStream.range(0, fromTicks.isEmpty() ? 0 : share.lanes())
                .forEach(lane -> byLane.put(lane, empty.apply(lane)));
        Function<String, Subscriptions> of =
                item -> byLane.computeIfAbsent(share.laneOf().applyAsInt(item), empty);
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
