package io.polyband.job.stage;

import io.polyband.lane.Lanes;
import io.polyband.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Packs by lane what one shard has to say of its queries. All its lanes hear that the run has started, and then the time, but only
 * once something needs it, and no more than ten times a second. For the task's thread.
 */
public final class LanePacker<T> {
    private static final long EVERY_MS = 100;

    private final Lanes lanes;
    private final int[] own;
    private Map<Integer, List<T>> packed = new HashMap<>();
    private boolean started;
    private boolean timed;
    private long passed;
    private long passedAt;

    /** A packer for the shard that has this plan. */
    public LanePacker(Lanes lanes, Plan plan) {
        this.lanes = lanes;
        own = lanes.all()
                .filter(lane -> lanes.subtask(lane, plan.shards()) == plan.shard())
                .toArray();
    }

    public void add(String query, T news, boolean needsTime) {
        timed |= needsTime;
        packed.computeIfAbsent(lanes.of(query), lane -> new ArrayList<>()).add(news);
    }

    /** Hands over what has come. Lanes with nothing are included if {@code time}, in whatever unit matters, has moved. */
    public void flush(long time, long now, BiConsumer<Integer, List<T>> out) {
        if (!started || (timed && time != passed && Math.abs(now - passedAt) >= EVERY_MS)) {
            started = true;
            passed = time;
            passedAt = now;
            IntStream.of(own).forEach(lane -> packed.computeIfAbsent(lane, empty -> new ArrayList<>(0)));
        }
        if (!packed.isEmpty()) {
            packed.forEach(out);
            packed = new HashMap<>();
        }
    }
}
