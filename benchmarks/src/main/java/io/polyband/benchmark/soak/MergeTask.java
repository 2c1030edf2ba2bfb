package io.polyband.benchmark.soak;

import io.polyband.band.BandMerge;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.lane.Stated;

/** The {@link BandMerge}, on a channel that loses bands and now and then garbles one. */
final class MergeTask extends Task {
    final BandMerge merge = new BandMerge();
    private long run;

    MergeTask(Setting setting) {
        super(setting);
    }

    void hear(Stated stated) {
        run = stated.run();
        stated.items().forEach(item -> merge.hear(item.statement(), item.shards()));
    }

    @Override
    void work() {
        merge.decide(setting.kafka().now, this::send);
        merge.retry(setting.kafka().now, this::send);
    }

    private void send(String item, Band band) {
        if (setting.dice().chance(0.95)) {
            Band arriving = setting.dice().chance(0.01) ? Band.fixed(50) : band;
            setting.kafka().bands.add(new BandRecord(item, arriving, 0, 0, run));
        }
    }
}
