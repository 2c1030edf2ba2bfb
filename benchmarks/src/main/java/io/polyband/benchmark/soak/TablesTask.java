package io.polyband.benchmark.soak;

import static java.util.Objects.requireNonNull;

import io.polyband.epoch.Briefing;
import io.polyband.epoch.Epoch;
import io.polyband.family.RowChange;
import io.polyband.filter.TickOutcome;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.Lanes;
import io.polyband.table.TableLane;
import io.polyband.table.TableRow;
import io.polyband.table.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A subtask of the {@link Tables}. It hears every record, and keeps those of its lanes. */
final class TablesTask extends Task {
    private final Tables tables;
    private final Fan<PlannerTask> planners;
    private final Map<Integer, Map<String, byte[]>> stored = new HashMap<>();
    private final Map<Integer, byte[]> waiting = new HashMap<>();
    private long epoch;
    private boolean replaced;

    TablesTask(Setting setting, int subtask, int subtasks, Checkpoint from, List<PlannerTask> planners) {
        super(setting);
        this.planners = Fan.forEpochs(planners);
        Lanes lanes = FilterTask.LANES;
        tables =
                new Tables(lanes.all().filter(lane -> lanes.subtask(lane, subtasks) == subtask), lanes::of, this::send);
        tables.lanes().forEach((number, lane) -> {
            stored.put(number, new TreeMap<>(from.rows.getOrDefault(number, Map.of())));
            requireNonNull(stored.get(number))
                    .values()
                    .forEach(row -> lane.restore(Checkpoint.read(StateFormat.ROW, row)));
            waiting.put(number, from.waitingRows.getOrDefault(number, StateFormat.ROWS.write(List.of())));
            Checkpoint.read(StateFormat.ROWS, requireNonNull(waiting.get(number)))
                    .forEach(lane::offer);
        });
    }

    void take(Briefing briefing, List<TableRow> records, List<Written> written) {
        Epoch next = briefing.epoch();
        epoch = next.number();
        if (!replaced) {
            written.forEach(row -> row.met(TickOutcome.ON_TIME, next.from() - 1));
        }
        records.forEach(tables::offer);
        tables.change(briefing.families(), next.from());
        tables.advance(next.from(), next.horizon());
        planners.complete(epoch);
    }

    /** From now on, what this makes of a row is not the job's word. */
    void replace() {
        replaced = true;
    }

    void save(Checkpoint to) {
        stored.forEach((number, rows) -> {
            TableLane lane = requireNonNull(tables.lanes().get(number));
            lane.snapshotChanges(rows::remove, row -> rows.put(row.identity(), StateFormat.ROW.write(row)));
            Optional.ofNullable(lane.snapshotWaiting())
                    .ifPresent(records -> waiting.put(number, StateFormat.ROWS.write(records)));
            to.rows.put(number, Map.copyOf(rows));
        });
        to.waitingRows.putAll(waiting);
    }

    private void send(@Nullable String instance, RowChange row) {
        long in = epoch;
        if (instance == null) {
            planners.toAll(task -> task.planner.accept(in, row));
        } else {
            planners.toLane(FilterTask.LANES.of(instance), task -> task.planner.accept(in, row));
        }
    }
}
