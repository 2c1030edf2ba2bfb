package io.polyband.cli.market;

import io.polyband.filter.Tick;
import java.util.function.Consumer;

/** Made-up ticks. */
public interface Simulation {

    /** Hands over the ticks up to and including {@code ts} that it has not handed over before. */
    void runUntil(long ts, Consumer<Tick> out);
}
