package io.polyband.benchmark.soak;

import static java.util.Objects.requireNonNull;

import io.polyband.clock.Progress;
import io.polyband.filter.Filter;
import io.polyband.job.wire.StateFormat;
import io.polyband.lane.Lane;
import io.polyband.lane.LaneGroup;
import io.polyband.record.BandRecord;
import io.polyband.timeline.LaneReport;
import io.polyband.timeline.QueryChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A filter subtask: a {@link LaneGroup}, and the bands that reach it. */
final class FilterPart extends Part {
    static final int LANES = 4;
    private static final long SWEEP_MS = 2_000;

    private final LaneGroup lanes;
    private final Map<Integer, Map<String, byte[]>> stored = new HashMap<>();
    private final Map<String, byte[]> liveQueries;
    private int bandsRead;
    private long sweptAt;
    private boolean replaced;

    FilterPart(Stage stage, List<Integer> own, Set<String> fileItems, Checkpoint from, Consumer<LaneReport> out) {
        super(stage);
        Conditions conditions = stage.conditions();
        List<LaneGroup.Saved> saved = new ArrayList<>();
        for (int lane : own) {
            Map<String, byte[]> items = new TreeMap<>(from.items.getOrDefault(lane, Map.of()));
            stored.put(lane, items);
            byte[] state = from.lanes.get(lane);
            saved.add(new LaneGroup.Saved(
                    lane,
                    state == null ? Lane.State.FRESH : Checkpoint.read(StateFormat.LANE, state),
                    items.values().stream()
                            .map(item -> Checkpoint.read(StateFormat.ITEM, item))
                            .toList()));
        }
        liveQueries = new TreeMap<>(from.liveQueries);
        lanes = new LaneGroup(
                new LaneGroup.Settings(
                        FilterPart::laneOf,
                        fileItems,
                        item -> conditions.staleAfter(),
                        conditions.room(),
                        conditions.idleAfter(),
                        conditions.maxBehind()),
                liveQueries.values().stream()
                        .map(query -> Checkpoint.read(StateFormat.QUERY, query))
                        .toList(),
                saved,
                out);
        sweptAt = stage.kafka().now;
    }

    private static int laneOf(String item) {
        return Math.floorMod(item.hashCode(), LANES);
    }

    void accept(List<Written> ticks, Progress progress) {
        for (Lane lane : lanes.lanes()) {
            for (Written written : ticks) {
                if (laneOf(written.tick.item()) == lane.number()) {
                    Filter.Outcome outcome = lane.offer(written.tick, written.rank);
                    if (!replaced) {
                        written.met(outcome, lane.time());
                    }
                }
            }
            lane.accept(progress);
        }
    }

    void apply(QueryChange record) {
        lanes.apply(record)
                .ifPresent(change -> liveQueries.compute(
                        change.id(), (id, old) -> change.query() == null ? null : StateFormat.QUERY.write(change)));
    }

    void start(long run) {
        lanes.start(run);
    }

    /** From now on, what this makes of a tick is not the job's word. */
    void replace() {
        replaced = true;
    }

    void save(Checkpoint to) {
        for (Lane lane : lanes.lanes()) {
            Map<String, byte[]> items = requireNonNull(stored.get(lane.number()));
            Lane.State state =
                    lane.snapshot(items::remove, item -> items.put(item.item(), StateFormat.ITEM.write(item)));
            to.lanes.put(lane.number(), StateFormat.LANE.write(state));
            to.items.put(lane.number(), Map.copyOf(items));
        }
        to.liveQueries.putAll(liveQueries);
    }

    @Override
    void work() {
        List<BandRecord> bands = stage.kafka().bands;
        for (BandRecord band : bands.subList(bandsRead, bands.size())) {
            lanes.apply(band.item(), band.band(), band.run());
        }
        bandsRead = bands.size();
        if (stage.kafka().now - sweptAt >= SWEEP_MS) {
            sweptAt = stage.kafka().now;
            lanes.sweep();
        }
    }
}
