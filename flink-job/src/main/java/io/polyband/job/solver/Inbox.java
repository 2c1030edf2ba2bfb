package io.polyband.job.solver;

import io.polyband.band.Quote;
import io.polyband.coordinator.Step;
import io.polyband.filter.Statement;
import io.polyband.query.QueryChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What the solver has yet to hear. It stays small however long the solver is busy, by keeping only each item's newest
 * statements and each query's newest change. Thread-safe.
 */
final class Inbox {
    private static final int KEPT_PER_ITEM = 64;

    /** Everything since the last request, up to the event time {@code now}. */
    record Request(
            long now,
            Collection<QueryChange> changes,
            List<Statement> statements,
            Set<String> shared,
            Map<String, Quote> quotes,
            boolean invited) {}

    private Map<String, QueryChange> changes = new LinkedHashMap<>();
    private Map<String, Deque<Statement>> statements = new LinkedHashMap<>();
    private Set<String> shared = new HashSet<>();
    private Map<String, Quote> quotes = Map.of();
    private boolean invited;
    private long now;

    /** An inbox that starts with all that is in force at {@code now}. */
    Inbox(Collection<QueryChange> queries, Collection<Statement> latest, Collection<String> shared, long now) {
        add(List.of(new Step(now, List.copyOf(latest), List.copyOf(queries))), shared);
    }

    /** Takes steps, and the items that other shards have begun to read too. */
    synchronized void add(List<Step> steps, Collection<String> nowShared) {
        boolean wasEmpty = statements.isEmpty();
        steps.forEach(this::add);
        shared.addAll(nowShared);
        if (wasEmpty || !changes.isEmpty()) {
            notifyAll();
        }
    }

    /** Takes the other shards' answer. */
    synchronized void add(Map<String, Quote> elsewhere) {
        quotes = elsewhere;
        notifyAll();
    }

    /** Hears that another shard has begun to bargain. */
    synchronized void invite() {
        invited = true;
        notifyAll();
    }

    /** Waits out {@code millis}, unless queries change. */
    synchronized void rest(long millis) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (changes.isEmpty() && end - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
        }
    }

    private void add(Step step) {
        now = step.ts();
        step.changes().forEach(change -> changes.put(change.id(), change));
        for (Statement statement : step.statements()) {
            Deque<Statement> kept = statements.computeIfAbsent(statement.item(), item -> new ArrayDeque<>(2));
            if (kept.size() == KEPT_PER_ITEM) {
                kept.remove();
            }
            kept.add(statement);
        }
    }

    /** Waits for news. */
    Request take() throws InterruptedException {
        Map<String, Deque<Statement>> taken;
        Request request;
        synchronized (this) {
            while (changes.isEmpty() && statements.isEmpty() && quotes.isEmpty() && !invited) {
                wait();
            }
            taken = statements;
            request = new Request(now, changes.values(), new ArrayList<>(), shared, quotes, invited);
            changes = new LinkedHashMap<>();
            statements = new LinkedHashMap<>();
            shared = new HashSet<>();
            quotes = Map.of();
            invited = false;
        }
        taken.values().forEach(request.statements()::addAll);
        request.statements().sort(Comparator.comparingLong(Statement::ts));
        return request;
    }
}
