package io.polyband.solver;

import io.polyband.band.Policy;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.LocalLoop;
import io.polyband.loop.Workload;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.List;

/** A finished run of the local loop. */
public final class Replay implements LocalLoop.Listener {
    private final List<Query> queries;
    private final List<Tick> ticks;
    private final List<Result> results = new ArrayList<>();
    private int messages;

    private Replay(List<Query> queries, List<Tick> ticks) {
        this.queries = queries;
        this.ticks = ticks;
    }

    public static Replay of(List<Query> queries, List<Tick> ticks, Policy policy, LocalLoop.Delay delay) {
        return of(queries, ticks, List.of(policy), delay);
    }

    /** A run with one shard for each policy. */
    public static Replay of(List<Query> queries, List<Tick> ticks, List<Policy> policies, LocalLoop.Delay delay) {
        Replay replay = new Replay(queries, ticks);
        LocalLoop loop = new LocalLoop(Workload.of(queries), policies, delay, replay);
        ticks.forEach(loop::accept);
        loop.finish();
        return replay;
    }

    public List<Result> results() {
        return results;
    }

    public int messages() {
        return messages;
    }

    public Audit.Report audit() {
        return Audit.of(Workload.of(queries), ticks.iterator(), results);
    }

    @Override
    public void onStatement(Statement statement) {
        messages++;
    }

    @Override
    public void onBand(long ts, String item, Band band) {
        messages++;
    }

    @Override
    public void onResult(Result result) {
        results.add(result);
    }
}
