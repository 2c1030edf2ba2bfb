package io.polyband.summary;

import io.polyband.coordinator.Coordinator;
import io.polyband.coordinator.Result;
import io.polyband.query.Periods;
import io.polyband.query.Query;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes results on, and notes those that summaries need. Not thread-safe. */
public final class ClaimLog implements Coordinator.Output {
    private final Consumer<Result> results;
    private final Consumer<Claimed> claims;
    private final Set<String> summarised = new HashSet<>();

    public ClaimLog(Consumer<Result> results, Consumer<Claimed> claims) {
        this.results = results;
        this.claims = claims;
    }

    @Override
    public void accept(Result result) {
        results.accept(result);
        if (!summarised.isEmpty() && summarised.remove(result.query())) {
            claims.accept(Claimed.end(result.query(), result.ts()));
        }
    }

    @Override
    public void accept(Result result, Query answered) {
        Periods summaries = answered.summaries();
        if (summaries == null) {
            accept(result);
            return;
        }
        results.accept(result);
        claims.accept(Claimed.of(result, summaries));
        if (result.status() == Result.Status.REMOVED) {
            summarised.remove(result.query());
        } else {
            summarised.add(result.query());
        }
    }
}
