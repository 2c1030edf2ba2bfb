package io.polyband.benchmark.soak;

import io.polyband.coordinator.Result;
import io.polyband.delivery.Receipts;
import io.polyband.shard.Shard;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** A {@link Shard}, and its results on their way to the broker, where one partition may overtake another. */
final class CoordinatorTask extends Task {
    private record Unsent(Result result, Runnable receipt) {}

    final Shard shard;
    private final int number;
    private final Receipts receipts = new Receipts();
    private final List<Queue<Unsent>> partitions = List.of(new ArrayDeque<>(), new ArrayDeque<>());
    private final Fan<ReportTask> report;

    CoordinatorTask(Setting setting, int number, SolverTask solver, ReportTask report) {
        super(setting);
        Fan<SolverTask> toSolver = Fan.to(List.of(solver));
        shard = new Shard(
                number,
                new Shard.Outputs(this::send, claim -> {}, verdict -> {}),
                event -> toSolver.toAll(task -> task.accept(event)));
        this.number = number;
        this.report = Fan.to(List.of(report));
    }

    /** Makes all results readable, as a checkpoint does. */
    void flush() {
        partitions.forEach(this::deliver);
    }

    @Override
    void complete(long epoch) {
        shard.complete(epoch);
        receipts.hold(epoch);
        receipts.release().ifPresent(delivered -> report.toAll(task -> task.delivered(number, delivered)));
    }

    @Override
    void work() {
        if (!setting.conditions().exactlyOnce() && setting.dice().chance(0.2)) {
            deliver(setting.dice().oneOf(partitions));
        }
    }

    private void send(Result result) {
        partitions.get(result.query().hashCode() & 1).add(new Unsent(result, receipts.issue()));
    }

    private void deliver(Queue<Unsent> partition) {
        for (Unsent next = partition.poll(); next != null; next = partition.poll()) {
            setting.kafka().publish(next.result());
            next.receipt().run();
        }
    }
}
