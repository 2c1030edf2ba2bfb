package io.polyband.benchmark.soak;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A part of a simulated job. It has one queue for each part before it, which it serves in any order, and it may pause. */
abstract class Part {
    final Stage stage;
    private final List<Queue<Runnable>> inputs = new ArrayList<>();
    private long pausedUntil;

    /** What all parts of a run share. */
    record Stage(Conditions conditions, MadeUpKafka kafka, Dice dice) {}

    Part(Stage stage) {
        this.stage = stage;
    }

    /** A new channel to this part. */
    final Queue<Runnable> connect() {
        inputs.add(new ArrayDeque<>());
        return inputs.get(inputs.size() - 1);
    }

    final void pause(long millis) {
        pausedUntil = stage.kafka().now + millis;
    }

    /** Does some of what is to be done, unless it is paused. */
    final void step() {
        if (stage.kafka().now >= pausedUntil) {
            serve(0.05);
            work();
        }
    }

    /** Serves all that has come, as a checkpoint's barrier would make it. */
    final void drain() {
        serve(0);
    }

    /** What the part does of its own accord. */
    abstract void work();

    private void serve(double chanceToStop) {
        List<Queue<Runnable>> waiting = new ArrayList<>(inputs);
        while (!waiting.isEmpty() && !stage.dice().chance(chanceToStop / 10)) {
            int input = (int) stage.dice().between(0, waiting.size() - 1);
            Runnable next = waiting.get(input).poll();
            if (next != null) {
                next.run();
            }
            if (next == null || stage.dice().chance(chanceToStop / 10)) {
                waiting.remove(input);
            }
        }
    }
}
