package io.polyband.loop;

import io.polyband.band.Policy;
import io.polyband.coordinator.Result;
import io.polyband.filter.Band;
import io.polyband.filter.Filter;
import io.polyband.filter.Statement;
import io.polyband.filter.Tick;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ToLongFunction;

/**
 * Runs the job's filter, shards and policies on ticks in time order, deterministically.
 *
 * <p>A band that arrives at time t is in force for the ticks of t. With no delay it arrives at the very time that it
 * was chosen, and that time stays open until sources and policy have nothing more to say.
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
    private final LocalShards shards;
    private final List<Statement> heard = new ArrayList<>();
    private final Queue<InFlight> inFlight =
            new PriorityQueue<>(Comparator.comparingLong(InFlight::arrival).thenComparingLong(InFlight::number));
    private long bandsSent;

    /** The time of the ticks taken since the last settled time. */
    private long open = Long.MIN_VALUE;

    /** A loop with one shard. */
    public LocalLoop(
            List<Query> queries, ToLongFunction<String> staleAfter, Policy policy, Delay delay, Listener listener) {
        this(queries, staleAfter, List.of(policy), delay, listener);
    }

    /** A loop with one shard for each policy. */
    public LocalLoop(
            List<Query> queries,
            ToLongFunction<String> staleAfter,
            List<Policy> policies,
            Delay delay,
            Listener listener) {
        this.delay = delay;
        this.listener = listener;
        shards = new LocalShards(queries, policies, listener::onResult);
        filter = new Filter(new Filter.Settings(staleAfter, 0, Filter.NEVER), heard::add);
        shards.items().forEach(filter::watch);
    }

    /** Takes the next tick, which is no older than the one before. */
    public void accept(Tick tick) {
        if (tick.ts() < open) {
            throw new IllegalArgumentException("a tick at " + tick.ts() + " follows one at " + open);
        }
        if (tick.ts() > open) {
            finish();
            while (!inFlight.isEmpty() && inFlight.peek().arrival() < tick.ts()) {
                settle(inFlight.peek().arrival());
            }
            passSilence(tick.ts());
            open = tick.ts();
        }
        filter.offer(tick, 0);
    }

    /** Settles the latest ticks. Call it after the last. */
    public void finish() {
        if (open > filter.clock()) {
            settle(open);
        }
    }

    private void settle(long ts) {
        passSilence(ts);
        deliver(ts);
        filter.advance(ts);
        for (int round = 0; !heard.isEmpty(); round++) {
            hear(heard);
            heard.clear();
            if (round < MAX_ROUNDS) {
                plan(ts);
                deliver(ts);
            }
        }
        publish(ts);
    }

    /** Publishes what turns stale before {@code ts}. */
    private void passSilence(long ts) {
        filter.advance(ts - 1);
        heard.sort(Comparator.comparingLong(Statement::ts));
        for (int from = 0, to = 1; from < heard.size(); to++) {
            if (to == heard.size() || heard.get(to).ts() > heard.get(from).ts()) {
                hear(heard.subList(from, to));
                publish(heard.get(from).ts());
                from = to;
            }
        }
        heard.clear();
    }

    private void hear(List<Statement> statements) {
        statements.forEach(listener::onStatement);
        shards.hear(statements);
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
        shards.publish(ts);
        listener.onSettled(ts);
    }
}
