package io.polyband.job.summary;

import io.polyband.lane.Lanes;
import io.polyband.plan.Plan;
import io.polyband.summary.Claimed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Packs one shard's claims by lane. All its lanes hear that the run has started, and then the time, but only while there
 * are summaries and no more often than a period can end. For the task's thread.
 */
public final class ClaimPacker {
    private static final long SHORTEST_PERIOD_MS = 1_000;
    private static final long EVERY_MS = 100;

    private final Lanes lanes;
    private final int[] own;
    private final long start;
    private Map<Integer, List<Claimed>> claims = new HashMap<>();
    private boolean started;
    private boolean summarising;
    private long passedSecond;
    private long passedAt;

    /** A packer for the shard whose first plan this is. */
    public ClaimPacker(Lanes lanes, Plan first) {
        this.lanes = lanes;
        own = lanes.all()
                .filter(lane -> lanes.subtask(lane, first.shards()) == first.shard())
                .toArray();
        start = first.epoch().from();
    }

    public void accept(Claimed claim) {
        summarising = true;
        claims.computeIfAbsent(lanes.of(claim.query()), lane -> new ArrayList<>())
                .add(claim);
    }

    /** Sends what has come, with the time up to which the shard has published. */
    public void flush(long time, long now, Consumer<Claims> out) {
        long second = Math.floorDiv(time + 1, SHORTEST_PERIOD_MS);
        if (!started || (summarising && second != passedSecond && Math.abs(now - passedAt) >= EVERY_MS)) {
            started = true;
            passedSecond = second;
            passedAt = now;
            IntStream.of(own).forEach(lane -> claims.computeIfAbsent(lane, empty -> new ArrayList<>(0)));
        }
        if (!claims.isEmpty()) {
            claims.forEach((lane, some) -> out.accept(new Claims(lane, start, time, some)));
            claims = new HashMap<>();
        }
    }
}
