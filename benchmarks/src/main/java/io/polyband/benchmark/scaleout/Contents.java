package io.polyband.benchmark.scaleout;

import io.polyband.clock.Pacing;
import io.polyband.delivery.Counts;
import io.polyband.epoch.Briefing;
import io.polyband.epoch.Cut;
import io.polyband.job.clock.ClockNews;
import io.polyband.job.intake.Fetch;
import io.polyband.job.intake.ReaderReport;
import io.polyband.job.intake.TickBatch;
import io.polyband.job.report.Effort;
import io.polyband.lane.SavedLane;
import io.polyband.lane.Stated;
import io.polyband.lane.Statements;
import io.polyband.plan.Plan;
import io.polyband.plan.Subscriptions;
import io.polyband.shard.Recompute;

/**
 * What one of the job's records holds. Not thread-safe.
 */
final class Contents {
    private final TickBatch.Names names = new TickBatch.Names();
    private long ticks;

    /** How many ticks, statements, subscriptions, queries, bands or results a record carries. */
    long data(Object record) {
        if (record instanceof TickBatch batch) {
            ticks = 0;
            batch.forEach(names, (tick, rank, origin) -> ticks++);
            return ticks;
        } else if (record instanceof Fetch fetch) {
            return fetch.batches().stream().mapToLong(this::data).sum()
                    + fetch.unreadable().size();
        } else if (record instanceof Statements said) {
            return (long) said.statements().size() + said.shared().size();
        } else if (record instanceof Stated stated) {
            return stated.items().size();
        } else if (record instanceof Subscriptions changes) {
            return (long) changes.added().size()
                    + changes.removed().size()
                    + changes.unbanded().size();
        } else if (record instanceof Plan plan) {
            return (long) plan.changes().size() + plan.recalled().size();
        } else if (record instanceof Recompute event) {
            return event.shared().size()
                    + event.steps().stream()
                            .mapToLong(step -> (long) step.statements().size()
                                    + step.changes().size())
                            .sum();
        } else if (record instanceof Briefing briefing) {
            return (long) briefing.inherited().size()
                    + briefing.recalled().size()
                    + (briefing.onlyIds() == null ? 0 : briefing.onlyIds().size());
        } else if (record instanceof SavedLane lane) {
            return lane.items().size();
        }
        return control(record) == 0 ? 1 : 0;
    }

    /** How many notes of epochs, progress or totals it carries. Their number follows the wall clock. */
    static long control(Object record) {
        if (record instanceof Cut cut) {
            return 1L + cut.flushes().size();
        }
        return record instanceof Fetch
                        || record instanceof ReaderReport
                        || record instanceof Briefing
                        || record instanceof Plan
                        || record instanceof ClockNews
                        || record instanceof Counts
                        || record instanceof Effort
                        || record instanceof Pacing
                ? 1
                : 0;
    }
}
