package io.polyband.benchmark.soak;

import io.polyband.clock.Pacing;
import io.polyband.clock.Progress;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Cut;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.Flush;
import io.polyband.epoch.Sequencer;
import io.polyband.job.state.StateFormat;
import io.polyband.query.QueryChange;
import java.util.List;

/** The {@link Sequencer}. */
final class ClockTask extends Task {
    private static final long HEARTBEAT_MS = 40;

    final Sequencer sequencer;
    private final Fan<PlannerTask> briefings;
    private final Fan<PlannerTask> changes;
    private final Fan<FilterTask> cuts;
    private final Fan<ReportTask> news;
    private long cutAt;

    ClockTask(
            Setting setting, Checkpoint from, List<PlannerTask> planners, List<FilterTask> filters, ReportTask report) {
        super(setting);
        sequencer = new Sequencer(
                setting.conditions().idleAfter(),
                setting.conditions().maxBehind(),
                Checkpoint.read(StateFormat.CLOCK, from.clock),
                this::emit);
        briefings = Fan.forEpochs(planners);
        changes = Fan.forEpochs(planners);
        cuts = Fan.to(filters);
        news = Fan.forEpochs(List.of(report));
    }

    void accept(Flush flush, Progress progress) {
        sequencer.accept(flush, progress);
        if (setting.dice().chance(0.3)) {
            cutIfNews();
        }
    }

    void cutIfNews() {
        if (sequencer.hasNews()) {
            sequencer.cut(setting.kafka().now);
        }
    }

    @Override
    void work() {
        if (sequencer.hasNews() || setting.kafka().now - cutAt >= HEARTBEAT_MS) {
            sequencer.cut(setting.kafka().now);
        }
    }

    private void emit(List<QueryChange> records, Briefing briefing, Cut cut) {
        Epoch epoch = cut.epoch();
        Pacing pacing = sequencer.pacing();
        cutAt = setting.kafka().now;
        records.forEach(record -> changes.toLane(
                FilterTask.LANES.of(record.id()), planner -> planner.planner.accept(epoch.number(), record)));
        briefings.toAll(planner -> planner.planner.accept(briefing));
        cuts.toAll(filter -> filter.lanes.accept(cut));
        news.toAll(report -> report.accept(epoch, pacing));
        List.of(changes, briefings, news).forEach(fan -> fan.complete(epoch.number()));
    }
}
