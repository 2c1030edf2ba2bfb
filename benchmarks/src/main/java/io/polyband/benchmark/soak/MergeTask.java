package io.polyband.benchmark.soak;

import io.polyband.band.BandLedger;
import io.polyband.feed.BandRecord;
import io.polyband.filter.Band;
import io.polyband.lane.Stated;

/** The {@link BandLedger}, on a channel that loses bands and now and then garbles one. */
final class MergeTask extends Task {
    final BandLedger ledger = new BandLedger(this::send);
    private long run;

    MergeTask(Setting setting) {
        super(setting);
    }

    void hear(Stated stated) {
        run = stated.run();
        stated.items().forEach(item -> ledger.hear(item.statement(), item.shards()));
    }

    @Override
    void work() {
        ledger.decide(setting.kafka().now);
        ledger.retry(setting.kafka().now);
    }

    private void send(String item, Band band) {
        if (setting.dice().chance(0.95)) {
            Band arriving = setting.dice().chance(0.01) ? Band.fixed(50) : band;
            setting.kafka().bands.add(new BandRecord(item, arriving, 0, 0, run));
        }
    }
}
