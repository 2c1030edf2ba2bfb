package io.polyband.benchmark.soak;

import io.polyband.job.state.StateFormat;
import io.polyband.plan.Plan;
import io.polyband.plan.Planner;
import io.polyband.plan.SavedQuery;
import io.polyband.plan.Share;
import io.polyband.plan.Subscriptions;
import io.polyband.query.Query;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One shard's {@link Planner}. */
final class PlannerTask extends Task implements Planner.Output {
    final Planner planner;
    private final Map<String, byte[]> stored = new TreeMap<>();
    private final Fan<FilterTask> filters;
    private final Fan<CoordinatorTask> coordinator;

    PlannerTask(
            Setting setting,
            int shard,
            List<Query> file,
            Checkpoint from,
            List<FilterTask> filters,
            List<CoordinatorTask> coordinators) {
        super(setting);
        Predicate<String> owns = id -> FilterTask.LANES.subtask(FilterTask.LANES.of(id), coordinators.size()) == shard;
        stored.putAll(from.queries);
        stored.keySet().removeIf(owns.negate());
        List<SavedQuery> saved = stored.values().stream()
                .map(query -> Checkpoint.read(StateFormat.QUERY, query))
                .toList();
        planner = new Planner(
                new Share(shard, coordinators.size(), owns, FilterTask.LANES::of, FilterTask.LANES.count()),
                file,
                saved,
                this);
        this.filters = Fan.forEpochs(filters);
        coordinator = Fan.forEpochs(List.of(coordinators.get(shard)));
    }

    void save(Checkpoint to) {
        planner.snapshotChanges(stored::remove, query -> stored.put(query.id(), StateFormat.QUERY.write(query)));
        to.queries.putAll(stored);
    }

    @Override
    public void subscribe(long epoch, Subscriptions subscriptions) {
        filters.toLane(subscriptions.lane(), filter -> filter.lanes.accept(epoch, subscriptions));
    }

    @Override
    public void plan(Plan plan) {
        coordinator.toAll(task -> task.shard.accept(plan));
    }

    @Override
    void complete(long epoch) {
        planner.complete(epoch);
        filters.complete(epoch);
        coordinator.complete(epoch);
    }
}
