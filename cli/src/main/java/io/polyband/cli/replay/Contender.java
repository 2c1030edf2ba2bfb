package io.polyband.cli.replay;

import io.polyband.coordinator.Result;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import org.jspecify.annotations.Nullable;

/** One way to keep queries fresh, in an audited run over a trace that can be looked into between any two timestamps. */
public interface Contender {

    /** Takes the next tick, which is no older than the one before. */
    void accept(Tick tick);

    /** Closes the latest timestamp. Only later ticks may follow. */
    void settle();

    /** A query's standing result. */
    @Nullable
    Result result(String query);

    /** The true value of a query or instance as of the last settled time, or NaN. */
    double truthOf(String query);

    /** The furthest that a published value has been from the truth. */
    Audit.Miss worst();

    /** The run so far. */
    Summary summary();
}
