package io.polyband.benchmark.soak;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One sender's channels to all subtasks of a stage. */
final class Fan<T extends Task> {
    private final List<T> tasks;
    private final List<Task.Channel> channels;

    private Fan(List<T> tasks, Function<Task, Task.Channel> connect) {
        this.tasks = tasks;
        channels = tasks.stream().map(connect).toList();
    }

    static <T extends Task> Fan<T> to(List<T> tasks) {
        return new Fan<>(tasks, Task::connect);
    }

    /** Channels for which each epoch waits. */
    static <T extends Task> Fan<T> forEpochs(List<T> tasks) {
        return new Fan<>(tasks, Task::connectForEpochs);
    }

    void toLane(int lane, Consumer<T> delivery) {
        toSubtask(FilterTask.LANES.subtask(lane, tasks.size()), delivery);
    }

    void toSubtask(int subtask, Consumer<T> delivery) {
        channels.get(subtask).send(() -> delivery.accept(tasks.get(subtask)));
    }

    void toAll(Consumer<T> delivery) {
        IntStream.range(0, tasks.size()).forEach(subtask -> toSubtask(subtask, delivery));
    }

    void complete(long epoch) {
        channels.forEach(channel -> channel.complete(epoch));
    }
}
