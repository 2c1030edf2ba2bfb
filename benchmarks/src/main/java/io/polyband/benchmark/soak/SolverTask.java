package io.polyband.benchmark.soak;

import io.polyband.band.BandSettings;
import io.polyband.band.Bargainer;
import io.polyband.band.Policy;
import io.polyband.band.PriceBoard;
import io.polyband.band.Proposer;
import io.polyband.clock.TickClock;
import io.polyband.coordinator.Step;
import io.polyband.shard.Recompute;
import io.polyband.solver.Policies;
import java.util.List;

/** One shard's policy, which bargains with the others at a pace of its own. */
final class SolverTask extends Task {
    private final int shard;
    private final Policy policy;
    private final Proposer proposer;
    private final PriceBoard board;
    private final Fan<MergeTask> merge;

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

        for (Step step : event.steps()) {
            step.changes().forEach(proposer::apply);
            step.statements().forEach(proposer::observe);
            time = step.ts();
            heard = true;
        }
        event.shared().forEach(policy.bargainer()::share);
    }

    @Override
    void work() {
        Bargainer bargainer = policy.bargainer();
        if (heard && setting.dice().chance(0.1)) {
            bargainer.invite();
        }
        for (long exchanges = setting.dice().between(0, 8);
                exchanges > 0 && !bargainer.quotes().isEmpty();
                exchanges--) {
            board.post(shard, bargainer.quotes());
            bargainer.hear(board.answer(shard));
            heard = true;
        }
        if (heard) {
            heard = false;
            proposer.plan(time, proposal -> merge.toAll(task -> task.merge.accept(proposal)));
        }
    }
}
