package io.polyband.benchmark.soak;

import io.polyband.clock.Progress;
import io.polyband.delivery.Counts;
import io.polyband.feed.BandRecord;
import io.polyband.filter.FilterTimes;
import io.polyband.filter.TickOutcome;
import io.polyband.job.state.StateFormat;
import io.polyband.lane.LaneGroup;
import io.polyband.lane.Lanes;
import io.polyband.lane.Stated;
import io.polyband.lane.Statements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A filter subtask: a {@link LaneGroup}, and the bands that reach it. */
final class FilterTask extends Task {
    static final Lanes LANES = new Lanes(6, 1);

    final LaneGroup lanes;
    private final Map<Integer, Map<String, byte[]>> stored = new HashMap<>();
    private int bandsRead;
    private boolean replaced;

    /** The stages that hear from the filter. */
    record Hearers(List<CoordinatorTask> coordinators, MergeTask merge, ReportTask report) {}

    FilterTask(Setting setting, int subtask, int subtasks, Checkpoint from, Hearers hearers) {
        super(setting);
        Conditions conditions = setting.conditions();
        lanes = new LaneGroup(
                new LaneGroup.Settings(
                        LANES, item -> conditions.staleAfter(), conditions.room(), conditions.maxBehind()),
                subtask,
                subtasks,
                new Sender(
                        Fan.forEpochs(hearers.coordinators()),
                        Fan.to(List.of(hearers.merge())),
                        Fan.forEpochs(List.of(hearers.report()))));
        lanes.lanes().forEach(lane -> {
            Map<String, byte[]> items = new TreeMap<>(from.items.getOrDefault(lane, Map.of()));
            stored.put(lane, items);
            byte[] times = from.lanes.get(lane);
            lanes.filter(lane).restore(times == null ? FilterTimes.NONE : Checkpoint.read(StateFormat.LANE, times));
            items.values().forEach(item -> lanes.filter(lane).restore(Checkpoint.read(StateFormat.ITEM, item), false));
        });
    }

    void accept(int lane, int reader, List<Written> ticks, Progress.Loss loss) {
        for (Written written : ticks) {
            TickOutcome outcome = lanes.offer(lane, written.tick, written.rank);
            if (!replaced) {
                written.met(outcome, lanes.filter(lane).clock());
            }
        }
        lanes.endBatch(lane, reader, loss);
    }

    /** From now on, what this makes of a tick is not the job's word. */
    void replace() {
        replaced = true;
    }

    void save(Checkpoint to) {
        stored.forEach((lane, items) -> {
            lanes.filter(lane)
                    .snapshotChanges(items::remove, item -> items.put(item.item(), StateFormat.ITEM.write(item)));
            to.lanes.put(lane, StateFormat.LANE.write(lanes.filter(lane).times()));
            to.items.put(lane, Map.copyOf(items));
        });
    }

    @Override
    void complete(long epoch) {
        lanes.planned(epoch);
    }

    @Override
    void work() {
        List<BandRecord> bands = setting.kafka().bands;
        for (BandRecord band : bands.subList(bandsRead, bands.size())) {
            if (stored.containsKey(LANES.of(band.item()))) {
                lanes.apply(band.item(), band.band(), band.run());
            }
        }
        bandsRead = bands.size();
    }

    private record Sender(Fan<CoordinatorTask> coordinators, Fan<MergeTask> merge, Fan<ReportTask> report)
            implements LaneGroup.Output {
        @Override
        public void say(long epoch, Statements statements) {
            coordinators.toSubtask(statements.shard(), task -> task.shard.accept(epoch, statements));
        }

        @Override
        public void show(Stated stated) {
            merge.toAll(task -> task.hear(stated));
        }

        @Override
        public void count(long epoch, Counts counts) {
            report.toAll(task -> task.standings.accept(epoch, counts));
        }

        @Override
        public void complete(long epoch) {
            coordinators.complete(epoch);
            report.complete(epoch);
        }
    }
}
