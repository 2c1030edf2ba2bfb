package io.polyband.benchmark.soak;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A task of a simulated job. It has one queue for each task before it, which it serves in any order, and it may pause. */
abstract class Task {
    final Setting setting;
    private final List<Queue<Runnable>> inputs = new ArrayList<>();
    private final List<Channel> awaited = new ArrayList<>();
    private long pausedUntil;

    /** What all tasks of a run share. */
    record Setting(Conditions conditions, MadeUpKafka kafka, Dice dice) {}

    Task(Setting setting) {
        this.setting = setting;
    }

    /** A way to this task, on which records keep their order. */
    final class Channel {
        private final Queue<Runnable> queue = new ArrayDeque<>();
        private long watermark = Long.MIN_VALUE;

        void send(Runnable delivery) {
            queue.add(delivery);
        }

        /** Says that all records up to an epoch have been sent. */
        void complete(long epoch) {
            send(() -> {
                watermark = epoch;
                Task.this.complete(awaited.stream()
                        .mapToLong(channel -> channel.watermark)
                        .min()
                        .orElseThrow());
            });
        }
    }

    /** A new channel whose records belong to no epoch. */
    final Channel connect() {
        Channel channel = new Channel();
        inputs.add(channel.queue);
        return channel;
    }

    /** A new channel for which each epoch waits. */
    final Channel connectForEpochs() {
        awaited.add(connect());
        return awaited.get(awaited.size() - 1);
    }

    /** Hears that all records up to an epoch have come. */
    void complete(long epoch) {}

    final void pause(long millis) {
        pausedUntil = setting.kafka().now + millis;
    }

    /** Does some of what is to be done, unless it is paused. */
    final void step() {
        if (setting.kafka().now >= pausedUntil) {
            serve(0.05);
            work();
        }
    }

    /** Serves all that has come, as a checkpoint's barrier would make it. */
    final void drain() {
        serve(0);
    }

    /** What the task does of its own accord. */
    void work() {}

    private void serve(double chanceToStop) {
        List<Queue<Runnable>> waiting = new ArrayList<>(inputs);
        while (!waiting.isEmpty() && !setting.dice().chance(chanceToStop / 10)) {
            int input = (int) setting.dice().between(0, waiting.size() - 1);
            Runnable next = waiting.get(input).poll();
            if (next != null) {
                next.run();
            }
            if (next == null || setting.dice().chance(chanceToStop / 10)) {
                waiting.remove(input);
            }
        }
    }
}
