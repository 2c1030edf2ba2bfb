package io.polyband.cli.replay;

import io.polyband.band.Policy;
import io.polyband.config.Config;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.loop.Audit;
import io.polyband.loop.LocalLoop;
import io.polyband.loop.Workload;
import io.polyband.query.Digest;
import io.polyband.query.Query;
import io.polyband.record.Message;
import io.polyband.record.SummaryJson;
import io.polyband.solver.Policies;
import io.polyband.summary.PeriodSummary;
import io.polyband.trace.TickReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The local engine: the job's filter, shards and policy in one thread, audited as they go. */
public final class Trial implements Contender {

    /**
     * The conditions of a run. Times are in milliseconds.
     *
     * @param delay of a band. With {@link Filter#NEVER}, bands arrive at once until every query has been ok, then no more.
     * @param heartbeat an item's longest silence, or {@link Filter#NEVER} to count no heartbeats
     */
    public record Setup(long delay, int shards, long heartbeat) {

        /** One shard and no heartbeats. */
        public static Setup withDelay(long delay) {
            return new Setup(delay, 1, Filter.NEVER);
        }
    }

    private final List<Policy> policies;
    private final LocalLoop loop;
    private final Audit audit;
    private final Recorder recorder;
    private final Heartbeats heartbeats;
    private final Set<String> neverOk = new HashSet<>();
    private final Map<String, Statement> statements = new HashMap<>();
    private final Map<String, Band> bands = new HashMap<>();
    private final Map<String, Result> standing = new HashMap<>();
    private final Map<String, Long> messagesByItem = new HashMap<>();
    private final Map<String, Long> resultsByQuery = new HashMap<>();
    private final Sources sources;

    /** A run that writes no files. */
    public Trial(Config config, Setup setup) {
        this(config, setup, Recorder.countingOnly());
    }

    Trial(Config config, Setup setup, Recorder recorder) {
        Policies.check(config.bands(), config.queries());
        this.recorder = recorder;
        policies = Stream.generate(() -> Policies.createFailSafe(config.bands()))
                .limit(setup.shards())
                .toList();
        Workload workload = Sources.workloadOf(config);
        audit = new Audit(workload);
        heartbeats = new Heartbeats(setup.heartbeat(), recorder::heartbeat);
        config.queries().forEach(query -> neverOk.add(query.isFamily() ? Digest.of(query) : query.id()));
        loop = new LocalLoop(
                workload,
                policies,
                () -> setup.delay() == Filter.NEVER && !neverOk.isEmpty() ? 0 : setup.delay(),
                new Ears());
        sources = new Sources(
                config,
                tick -> {
                    loop.accept(tick);
                    audit.accept(tick);
                },
                audit::reads);
    }

    /** Takes the ticks up to a time, and returns the time of the last if there was one. */
    public OptionalLong replay(TickReader trace, long until) {
        long last = Long.MIN_VALUE;
        for (Tick tick = trace.next(); tick != null && tick.ts() <= until; tick = trace.next()) {
            accept(tick);
            last = tick.ts();
        }
        settle();
        return sources.ticks() == 0 ? OptionalLong.empty() : OptionalLong.of(last);
    }

    @Override
    public void accept(Tick tick) {
        sources.accept(tick);
    }

    @Override
    public void settle() {
        loop.finish();
    }

    @Override
    public @Nullable Result result(String query) {
        return standing.get(query);
    }

    @Override
    public Audit.Miss worst() {
        return audit.worst();
    }

    @Override
    public Summary summary() {
        return new Summary(
                sources.ticks(),
                sources.unusedTicks(),
                recorder.counts(),
                policies.stream().mapToLong(Policy::recomputations).sum(),
                audit.report());
    }

    @Override
    public double truthOf(String query) {
        return audit.truthOf(query);
    }

    /** Hands over each instance as a plain query over the rows that count now, with its family. */
    public void forEachInstance(BiConsumer<Query, Query> action) {
        loop.forEachInstance(action);
    }

    /** The items of which any statement has been made. */
    public Set<String> statedItems() {
        return statements.keySet();
    }

    /** An item's statement in force. */
    public @Nullable Statement statement(String item) {
        return statements.get(item);
    }

    /** The last band sent to an item's source. */
    public Band band(String item) {
        return bands.getOrDefault(item, Band.EXACT);
    }

    /** An item's statements and bands so far, without heartbeats. */
    public long messagesOf(String item) {
        return messagesByItem.getOrDefault(item, 0L);
    }

    public long resultsOf(String query) {
        return resultsByQuery.getOrDefault(query, 0L);
    }

    private final class Ears implements LocalLoop.Listener {
        @Override
        public void onStatement(Statement statement) {
            heartbeats.hear(statement.item(), statement.ts());
            statements.put(statement.item(), statement);
            messagesByItem.merge(statement.item(), 1L, Long::sum);
            recorder.statement(Message.of(statement));
        }

        @Override
        public void onBand(long ts, String item, Band band) {
            bands.put(item, band);
            messagesByItem.merge(item, 1L, Long::sum);
            recorder.band(ts, item, band);
        }

        @Override
        public void onResult(Result result) {
            standing.put(result.query(), result);
            resultsByQuery.merge(result.query(), 1L, Long::sum);
            recorder.result(result);
            audit.accept(result);
            if (!neverOk.isEmpty() && result.status() == Result.Status.OK) {
                neverOk.remove(result.instance() == null ? result.query() : result.digest());
            }
        }

        @Override
        public void onSummary(PeriodSummary summary) {
            recorder.summary(SummaryJson.write(summary));
        }

        @Override
        public void onSettled(long ts) {
            heartbeats.pass(ts);
            audit.check(ts);
        }
    }
}
