package io.polyband.cli.replay;

import io.polyband.band.Policy;
import io.polyband.cli.study.HeapNeed;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.LocalLoop;
import io.polyband.query.Query;
import io.polyband.record.Message;
import io.polyband.solver.Policies;
import io.polyband.trace.TickReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Replays in one thread, auditing as it goes. */
final class LocalEngine implements LocalLoop.Listener {
    private final Config config;
    private final long delay;
    private final Recorder recorder;
    private final Audit audit;
    private final Set<String> neverOk = new HashSet<>();

    /** With a {@code delay} of {@link Filter#NEVER}, bands arrive at once until every query has been ok, then no more. */
    LocalEngine(Config config, long delay, Recorder recorder) {
        HeapNeed.check(config.queries(), List.of(config.bands().policy()));
        this.config = config;
        this.delay = delay;
        this.recorder = recorder;
        audit = new Audit(config.queries());
        config.queries().stream().map(Query::id).forEach(neverOk::add);
    }

    Summary replay(TickReader ticks) {
        Policy policy = Policies.createFailSafe(config.bands());
        LocalLoop loop = new LocalLoop(
                config.queries(),
                config.ticks().staleAfter()::millisFor,
                policy,
                () -> delay == Filter.NEVER && !neverOk.isEmpty() ? 0 : delay,
                this);
        long count = 0;
        for (Tick tick = ticks.next(); tick != null; tick = ticks.next()) {
            loop.accept(tick);
            audit.accept(tick);
            count++;
        }
        loop.finish();
        return new Summary(count, recorder.counts(), policy.recomputations(), audit.report());
    }

    @Override
    public void onStatement(Statement statement) {
        recorder.statement(Message.of(statement));
    }

    @Override
    public void onBand(long ts, String item, Band band) {
        recorder.band(ts, item, band);
    }

    @Override
    public void onResult(Result result) {
        recorder.result(result);
        audit.accept(result);
        if (!neverOk.isEmpty() && result.status() == Result.Status.OK) {
            neverOk.remove(result.query());
        }
    }

    @Override
    public void onSettled(long ts) {
        audit.check(ts);
    }
}
