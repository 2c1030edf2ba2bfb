package io.polyband.benchmark.soak;

import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.delivery.Receipts;
import io.polyband.delivery.Standing;
import io.polyband.job.wire.Release;
import io.polyband.query.Query;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A {@link Coordinator}, and its results on their way to the broker, where one partition may overtake another. */
final class CoordinatorPart extends Part {
    private record Unsent(Result result, Runnable receipt) {}

    private final Coordinator coordinator = new Coordinator(this::send);
    private final Receipts receipts = new Receipts();
    private final List<Queue<Unsent>> partitions = List.of(new ArrayDeque<>(), new ArrayDeque<>());
    private final Predicate<String> owns;
    private final Consumer<Standing> out;
    private long run;

    CoordinatorPart(Stage stage, List<Query> file, Predicate<String> owns, Consumer<Standing> out) {
        super(stage);
        this.owns = owns;
        this.out = out;
        file.stream().filter(query -> owns.test(query.id())).forEach(coordinator::put);
    }

    void accept(Release release) {
        if (release instanceof Release.Steps released) {
            run = released.run();
            released.steps().forEach(step -> coordinator.take(step, owns));
        } else if (release instanceof Release.Pulse pulse) {
            receipts.hold(pulse.standing());
            receipts.release().ifPresent(out);
        }
    }

    /** Makes all results readable, as a checkpoint does. */
    void flush() {
        partitions.forEach(this::deliver);
    }

    @Override
    void work() {
        if (!stage.conditions().exactlyOnce() && stage.dice().chance(0.2)) {
            deliver(stage.dice().oneOf(partitions));
        }
    }

    private void send(Result result) {
        partitions.get(result.query().hashCode() >> 1 & 1).add(new Unsent(result.inRun(run), receipts.issue()));
    }

    private void deliver(Queue<Unsent> partition) {
        for (Unsent next = partition.poll(); next != null; next = partition.poll()) {
            stage.kafka().publish(next.result());
            next.receipt().run();
        }
    }
}
