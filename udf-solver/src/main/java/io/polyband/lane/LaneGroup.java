package io.polyband.lane;

import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.ItemSnapshot;
import io.polyband.timeline.Demand;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * The lanes of one subtask, and what they share: the live queries, and which items are read. Every group hears the same
 * changes of queries in the same order, and so reports the same ones. Not thread-safe.
 */
public final class LaneGroup {

    /**
     * What a group is set up with. Times are in milliseconds.
     *
     * @param laneOf an item's lane
     * @param fileItems the items that the configuration's queries read
     * @param room how many items each lane holds that no query reads
     */
    public record Settings(
            ToIntFunction<String> laneOf,
            Set<String> fileItems,
            ToLongFunction<String> staleAfter,
            int room,
            long idleAfter,
            long maxBehind) {}

    /** What was saved of one lane. */
    public record Saved(int lane, Lane.State state, Iterable<ItemSnapshot> items) {}

    private final Settings settings;
    private final Consumer<LaneReport> out;
    private final Demand demand;
    private final Map<Integer, Lane> lanes = new TreeMap<>();
    private final Map<String, QueryChange> liveQueries = new TreeMap<>();
    private long run = LaneReport.NOT_STARTED;

    /** A group that carries on with these lanes, and with what an earlier one's {@link #apply} returned last. */
    public LaneGroup(
            Settings settings, Collection<QueryChange> live, Collection<Saved> saved, Consumer<LaneReport> out) {
        this.settings = settings;
        this.out = out;
        demand = new Demand(settings.fileItems());
        for (QueryChange query : live) {
            liveQueries.put(query.id(), query);
            demand.apply(query);
        }
        saved.forEach(this::restore);
        // Even an item without a tick is saved, to show that none of its ticks can have been dropped.
        demand.items().forEach(item -> laneOf(item).ifPresent(lane -> lane.filter.watch(item)));
    }

    public Lane lane(int number) {
        return Objects.requireNonNull(lanes.get(number));
    }

    public Collection<Lane> lanes() {
        return lanes.values();
    }

    /** Takes a record of the queries topic. Returns what now holds of its id, or nothing if that is as it was. */
    public Optional<QueryChange> apply(QueryChange record) {
        QueryChange before = liveQueries.getOrDefault(record.id(), QueryChange.remove(record.id()));
        QueryChange change = record.after(before);
        if (change.equals(before)) {
            return Optional.empty();
        }
        liveQueries.compute(change.id(), (id, old) -> change.query() == null ? null : change);
        demand.apply(change).forEach(item -> withFilterOf(item, Filter::watch));
        lanes.values().forEach(lane -> lane.report(change));
        return Optional.of(change);
    }

    /** The ids of the live queries, in the same order in every group. */
    public List<String> liveIds() {
        return List.copyOf(liveQueries.keySet());
    }

    /** Starts a run, once the changes that the queries topic held at its beginning have been applied. */
    public void start(long number) {
        run = number;
        lanes.values().forEach(lane -> lane.start(number));
    }

    /** Hands an item its band. Returns false if an earlier run chose it: for another time, and perhaps other queries. */
    public boolean apply(String item, Band band, long chosenIn) {
        boolean current = run != LaneReport.NOT_STARTED && chosenIn >= run;
        if (current) {
            withFilterOf(item, (filter, name) -> filter.apply(name, band, filter.clock() + 1));
        }
        return current;
    }

    /** Call every few seconds, to stop stating the items that no query reads any more. */
    public void sweep() {
        demand.sweep().forEach(item -> withFilterOf(item, Filter::unwatch));
    }

    private void restore(Saved saved) {
        Filter.Settings filter =
                new Filter.Settings(demand::includes, settings.staleAfter(), settings.room(), settings.maxBehind());
        Lane lane = new Lane(saved.lane(), filter, settings.idleAfter(), saved.state(), out);
        saved.items().forEach(lane.filter::restore);
        lanes.put(saved.lane(), lane);
    }

    private void withFilterOf(String item, BiConsumer<Filter, String> action) {
        laneOf(item).ifPresent(lane -> {
            action.accept(lane.filter, item);
            lane.reportNews();
        });
    }

    private Optional<Lane> laneOf(String item) {
        return Optional.ofNullable(lanes.get(settings.laneOf().applyAsInt(item)));
    }
}
