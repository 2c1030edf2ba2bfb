package io.polyband.loop;

import io.polyband.band.ExactPolicy;
import io.polyband.band.Policy;
import io.polyband.coordinator.Reading;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.FilterSettings;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.lane.Lanes;
import io.polyband.lane.Router;
import io.polyband.lane.Wiring;
import io.polyband.query.Query;
import io.polyband.summary.ClaimLog;
import io.polyband.summary.PeriodSummary;
import io.polyband.summary.Summarizer;
import io.polyband.table.TableRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the job's filter, tables, shards and policies on ticks in time order, deterministically.
 *
 * <p>A band that arrives at time t is in force for the ticks of t. With no delay it arrives at the very time that it was
 * chosen, and that time stays open until sources and policy have nothing more to say.
 */
public final class LocalLoop {
    /** A policy that has not settled after this many exchanges at one time is heard again at the next. */
    private static final int MAX_ROUNDS = 100;

    /** Hears what happens, in order. */
    public interface Listener {
        default void onStatement(Statement statement) {}

        /** A band leaves for its source at {@code ts}. */
        default void onBand(long ts, String item, Band band) {}

        default void onResult(Result result) {}

        default void onSummary(PeriodSummary summary) {}

        /** Everything up to {@code ts} has been heard, and no later tick has been taken. */
        default void onSettled(long ts) {}
    }

    /** How long bands take to reach their sources. */
    public interface Delay {
        /** Milliseconds of event time for the next band, or {@link Filter#NEVER} if it is lost. */
        long next();
    }

    private record InFlight(long arrival, long number, String item, Band band) {}

    private final Delay delay;
    private final Listener listener;
    private final Filter filter;
    private final Router router = new Router();
    private final LocalShards shards;
    private final Summarizer summarizer;
    private final List<Statement> said = new ArrayList<>();
    private final Queue<InFlight> inFlight =
            new PriorityQueue<>(Comparator.comparingLong(InFlight::arrival).thenComparingLong(InFlight::number));
    private List<TableRow> unloaded;
    private @Nullable Consumer<Reading> readings;
    private long bandsSent;
    private boolean begun;

    /** The time of the ticks taken since the last settled time. */
    private long open = Long.MIN_VALUE;

    /** A loop with one shard for each policy. */
    public LocalLoop(Workload workload, List<Policy> policies, Delay delay, Listener listener) {
        this.delay = delay;
        this.listener = listener;
        unloaded = workload.rows();
        summarizer = new Summarizer(listener::onSummary);
        // A row may come to read any item.
        filter = new Filter(
                new FilterSettings(workload.silences(), workload.hasFamilies() ? Integer.MAX_VALUE : 0, Filter.NEVER),
                statement -> {
                    said.add(statement);
                    router.route(statement);
                });
        shards = new LocalShards(
                workload.queries(),
                policies,
                new ClaimLog(listener::onResult, summarizer::accept),
                new Wiring(filter, router, Lanes.DEFAULT, policies.size()));
    }

    /** A loop without bands, which hands over the instances' readings in place of results. */
    static LocalLoop reading(Workload workload, Consumer<Reading> readings, Listener listener) {
        LocalLoop loop = new LocalLoop(workload, List.of(new ExactPolicy()), () -> 0, listener);
        loop.readings = readings;
        loop.shards.bandsAreChosen = false;
        return loop;
    }

    /** Takes the next tick, which is no older than the one before. */
    public void accept(Tick tick) {
        if (tick.ts() < open) {
            throw new IllegalArgumentException("a tick at " + tick.ts() + " follows one at " + open);
        }
        moveTo(tick.ts());
        filter.offer(tick, 0);
    }

    /** Settles the latest ticks. Call it after the last. */
    public void finish() {
        if (open > filter.clock()) {
            settle(open);
        }
    }

    /** Hands over each instance as a plain query over the rows that count now, with its family. */
    public void forEachInstance(BiConsumer<Query, Query> action) {
        shards.forEachCoordinator(coordinator -> coordinator.forEachInstance(action));
    }

    Filter filter() {
        return filter;
    }

    /** Settles all before a time, and opens that time. */
    void moveTo(long ts) {
        if (ts <= open) {
            return;
        }
        if (open == Long.MIN_VALUE) {
            shards.tables().load(unloaded, ts);
            unloaded = List.of();
        } else {
            finish();
            for (long next = nextEvent(); next < ts; next = nextEvent()) {
                settle(next);
            }
        }
        passSilence(ts);
        shards.takeRows(ts);
        open = ts;
    }

    private long nextEvent() {
        return Math.min(
                inFlight.isEmpty() ? Long.MAX_VALUE : inFlight.peek().arrival(),
                shards.tables().next());
    }

    private void settle(long ts) {
        passSilence(ts);
        shards.takeRows(ts);
        deliver(ts);
        filter.advance(ts);
        for (int round = 0; shards.nextUnheard() <= ts; round++) {
            hear(ts);
            if (round < MAX_ROUNDS && readings == null) {
                plan(ts);
                deliver(ts);
            }
        }
        publish(ts);
    }

    /** Publishes what turns stale or is forgotten before {@code ts}. */
    private void passSilence(long ts) {

        filter.advance(ts - 1);
        said.sort(Comparator.comparingLong(Statement::ts));
        for (long next = shards.nextUnheard(); next < ts && begun; next = shards.nextUnheard()) {
            hear(next);
            publish(next);
        }
    }

    private void hear(long ts) {
        int heard = 0;
        while (heard < said.size() && said.get(heard).ts() <= ts) {
            listener.onStatement(said.get(heard++));
        }
        said.subList(0, heard).clear();
        shards.hear(ts);
    }

    private void plan(long ts) {
        shards.plan(ts, (item, band) -> {
            long millis = delay.next();
            if (millis != Filter.NEVER) {
                listener.onBand(ts, item, band);
                inFlight.add(new InFlight(ts + millis, bandsSent++, item, band));
            }
        });
    }

    private void deliver(long ts) {
        while (!inFlight.isEmpty() && inFlight.peek().arrival() <= ts) {
            InFlight arrived = inFlight.remove();
            filter.apply(arrived.item(), arrived.band(), ts);
        }
    }

    private void publish(long ts) {
        begun = true;
        Consumer<Reading> reader = readings;
        shards.forEachCoordinator(
                reader == null ? coordinator -> coordinator.publish(ts) : coordinator -> coordinator.read(reader));
        summarizer.pass(ts);
        listener.onSettled(ts);
    }
}
