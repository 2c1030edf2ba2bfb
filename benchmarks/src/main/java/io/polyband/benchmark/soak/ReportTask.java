package io.polyband.benchmark.soak;

import io.polyband.clock.Pacing;
import io.polyband.delivery.Totals;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.EpochQueue;
import io.polyband.epoch.Standings;
import java.util.Arrays;

/** The {@link Standings}, and the pacing that goes back to the readers. */
final class ReportTask extends Task {
    final Standings standings = new Standings(Totals.ZERO);
    Pacing pacing = Pacing.NONE;
    private final EpochQueue<Pacing> pacings = new EpochQueue<>();
    private final long[] deliveredByShard;

    ReportTask(Setting setting, int shards) {
        super(setting);
        deliveredByShard = new long[shards];
    }

    void accept(Epoch epoch, Pacing next) {
        standings.accept(epoch);
        pacings.add(epoch.number(), next);
    }

    void delivered(int shard, long epoch) {
        deliveredByShard[shard] = epoch;
        standings.delivered(Arrays.stream(deliveredByShard).min().orElseThrow());
        setting.kafka().announce(standings.delivered());
    }

    @Override
    void complete(long epoch) {
        standings.filtered(epoch);
        pacings.takeUpTo(epoch).forEach(next -> pacing = next);
    }
}
