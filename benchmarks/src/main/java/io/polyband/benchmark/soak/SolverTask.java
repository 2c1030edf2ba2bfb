package io.polyband.benchmark.soak;

import io.polyband.band.BandSettings;
import io.polyband.band.Policy;
import io.polyband.band.PriceBoard;
import io.polyband.band.Proposer;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Step;
import io.polyband.shard.Recompute;
import io.polyband.solver.Policies;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One shard's policy, which exchanges prices now and then. */
final class SolverTask extends Task {
    private final int shard;
    private final Policy policy;
    private final Proposer proposer;
    private final PriceBoard board;
    private final Fan<MergeTask> merge;
    private final Set<String> shared = new TreeSet<>();
    private long time = TickClock.NONE;
    private boolean heard;

    SolverTask(Setting setting, int shard, PriceBoard board, MergeTask merge) {
        super(setting);
        this.shard = shard;
        this.board = board;
        this.merge = Fan.to(List.of(merge));
        policy = Policies.create(
                BandSettings.DEFAULTS.withPolicy(setting.conditions().policy()));
        proposer = new Proposer(shard, policy);
    }

    void accept(Recompute event) {
        shared.addAll(event.shared());
        for (Step step : event.steps()) {
            step.changes().forEach(proposer::apply);
            step.statements().forEach(proposer::observe);
            time = step.ts();
            heard = true;
        }
    }

    @Override
    void work() {
        if (heard) {
            heard = false;
            proposer.plan(time, proposal -> merge.toAll(task -> task.ledger.accept(proposal)));
            if (setting.dice().chance(0.1)) {
                board.exchange(shard, shared.stream().collect(Collectors.toMap(item -> item, policy::price)))
                        .forEach(policy::priceElsewhere);
            }
        }
    }
}
