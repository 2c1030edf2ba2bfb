package io.polyband.benchmark.soak;

import io.polyband.clock.TickClock;
import io.polyband.filter.Band;
import io.polyband.job.solver.BandChannel;
import io.polyband.job.solver.BandLedger;
import io.polyband.job.wire.Release;
import io.polyband.policies.Policies;
import io.polyband.query.Query;
import io.polyband.record.BandRecord;
import io.polyband.solver.BandSettings;
import io.polyband.solver.Policy;
import io.polyband.timeline.QueryChange;
import io.polyband.timeline.Step;
import java.util.List;

/** A policy and the {@link BandLedger}, on a channel that loses bands and now and then garbles one. */
final class SolverPart extends Part implements BandChannel {
    private final Policy policy;
    private final BandLedger ledger;
    private long time = TickClock.NONE;
    private boolean heard;

    SolverPart(Stage stage, List<Query> file) {
        super(stage);
        policy = Policies.create(
                BandSettings.DEFAULTS.withPolicy(stage.conditions().policy()));
        ledger = new BandLedger(this, () -> stage.kafka().now);
        file.forEach(policy::put);
    }

    void accept(Release release) {
        if (release instanceof Release.Steps released) {
            ledger.enter(released.run());
            released.steps().forEach(this::hear);
        }
    }

    @Override
    void work() {
        if (heard) {
            heard = false;
            policy.plan(time, (item, band) -> ledger.send(item, band, time));
            ledger.retry(time);
        }
    }

    @Override
    public void send(BandRecord band) {
        if (stage.dice().chance(0.01)) {
            stage.kafka().bands.add(new BandRecord(band.item(), Band.fixed(50), band.order(), band.ts(), band.run()));
        } else if (stage.dice().chance(0.95)) {
            stage.kafka().bands.add(band);
        }
    }

    @Override
    public void close() {}

    private void hear(Step step) {
        for (QueryChange change : step.changes()) {
            Query query = change.query();
            if (query == null) {
                policy.remove(change.id());
            } else {
                policy.put(query);
            }
        }
        step.statements().forEach(ledger::hear);
        step.statements().forEach(policy::observe);
        time = step.ts();
        heard = true;
    }
}
