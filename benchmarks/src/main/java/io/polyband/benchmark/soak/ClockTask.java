package io.polyband.benchmark.soak;

import static java.util.Objects.requireNonNull;

import io.polyband.clock.Pacing;
import io.polyband.clock.Progress;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Catalog;
import io.polyband.epoch.Cut;
import io.polyband.epoch.Epoch;
import io.polyband.epoch.Flush;
import io.polyband.epoch.Sequencer;
import io.polyband.job.state.StateFormat;
import io.polyband.query.Query;
import io.polyband.query.QueryChange;
import io.polyband.table.TableRow;
import java.util.ArrayList;
import java.util.List;

/** The {@link Sequencer}. */
final class ClockTask extends Task {
    private static final long HEARTBEAT_MS = 40;

    final Sequencer sequencer;
    private final Fan<PlannerTask> briefings;
    private final Fan<PlannerTask> changes;
    private final Fan<FilterTask> cuts;
    private final Fan<TablesTask> rows;
    final Catalog catalog;

    /** The rows that the sequencer has been given since its last epoch. */
    private List<Written> written = new ArrayList<>();

    private final Fan<ReportTask> news;
    private long cutAt;

    ClockTask(
            Setting setting,
            List<Query> file,
            Checkpoint from,
            List<TablesTask> tables,
            List<PlannerTask> planners,
            List<FilterTask> filters,
            ReportTask report) {
        super(setting);
        catalog = new Catalog(file, List.of(Book.TABLE), Checkpoint.read(StateFormat.CATALOG, from.catalog));
        rows = Fan.to(tables);
        sequencer = new Sequencer(
                setting.conditions().idleAfter(),
                setting.conditions().maxBehind(),
                Checkpoint.read(StateFormat.CLOCK, from.clock),
                catalog,
                this::emit);
        briefings = Fan.forEpochs(planners);
        changes = Fan.forEpochs(planners);
        cuts = Fan.to(filters);
        news = Fan.forEpochs(List.of(report));
    }

    void accept(List<Written> read, Flush flush, Progress progress) {
        read.forEach(row -> sequencer.accept(requireNonNull(row.row)));
        written.addAll(read);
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

    private void emit(List<QueryChange> records, List<TableRow> tableRows, Briefing briefing, Cut cut) {
        Epoch epoch = cut.epoch();
        Pacing pacing = sequencer.pacing();
        cutAt = setting.kafka().now;
        records.forEach(record -> changes.toLane(
                FilterTask.LANES.of(record.id()), planner -> planner.planner.accept(epoch.number(), record)));
        List<Written> read = written;
        written = new ArrayList<>();
        rows.toAll(task -> task.take(briefing, tableRows, read));
        briefings.toAll(planner -> planner.planner.accept(briefing));
        cuts.toAll(filter -> filter.lanes.accept(cut));
        news.toAll(report -> report.accept(epoch, pacing));
        List.of(changes, briefings, news).forEach(fan -> fan.complete(epoch.number()));
    }
}
