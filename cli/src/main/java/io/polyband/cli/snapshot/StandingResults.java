package io.polyband.cli.snapshot;

import static java.util.Objects.requireNonNull;

import io.polyband.coordinator.Result;
import io.polyband.query.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes results in the order of their topic, and knows which of them stand at a {@link Moment}. That is each query's last to
 * arrive of those up to the moment, unless a higher run arrived before it: a result that voided it would be a later such one. Not
 * thread-safe.
 */
public final class StandingResults {
    private static final Result.Fault LEFT_OVER =
            new Result.Fault("an earlier run published this, and the one after it has not", List.of());
    private static final Result.Fault UNREACHED =
            new Result.Fault("the run that published this did not come as far as this time", List.of());
    private static final Result.Fault NO_RESULT =
            new Result.Fault("the query has no result at or before this time", List.of());

    /** Of a job that never says how far it has come, so many of a query's results are kept. */
    private static final int MOST_WITHOUT_MOMENT = 100;

    private static final class Account {
        long run;
        Snapshot.@Nullable Entry standing;
    }

    private final NavigableMap<String, Account> accounts = new TreeMap<>();

    /** By query, the results beyond the moment, as they arrived. */
    private final Map<String, List<Snapshot.Entry>> ahead = new HashMap<>();

    /** How far each run is known to have come. */
    private final Map<Long, Long> reach = new HashMap<>();

    private final Set<String> expected = new HashSet<>();
    private final long horizon;
    private Moment moment = Moment.NONE;

    /**
     * Results of a job with these queries in its file, which are listed even if they have none.
     *
     * @param horizon no later result will be asked for
     */
    public StandingResults(List<Query> file, long horizon) {
        this.horizon = horizon;
        file.stream().filter(query -> !query.isFamily()).map(Query::id).forEach(expected::add);
        expected.forEach(id -> accounts.put(id, new Account()));
    }

    /** Hears that a run has come to a time. */
    void reach(long run, long time) {
        reach.merge(run, time, Math::max);
    }

    public void accept(Result result, byte[] record) {
        reach(result.run(), result.ts());
        Account account = accounts.computeIfAbsent(result.query(), query -> new Account());
        if (result.run() != Result.NO_RUN && result.run() < account.run) {
            return;
        }
        account.run = Math.max(account.run, result.run());
        if (moment.covers(result, 0)) {
            account.standing = new Snapshot.Entry(result, record);
            ahead.remove(result.query());
        } else if (result.ts() <= horizon) {
            List<Snapshot.Entry> later = ahead.computeIfAbsent(result.query(), query -> new ArrayList<>(1));
            // A resting clock repeats each result at one time, for days.
            while (!later.isEmpty() && voids(result, later.get(later.size() - 1).result())) {
                later.remove(later.size() - 1);
            }
            if (moment.equals(Moment.NONE) && later.size() == MOST_WITHOUT_MOMENT) {
                later.remove(0);
            }
            later.add(new Snapshot.Entry(result, record));
        }
    }

    public void moveTo(Moment next) {
        moment = next;
        ahead.forEach((query, entries) -> {
            int last = lastCovered(entries, 0);
            if (last >= 0) {
                requireNonNull(accounts.get(query)).standing = entries.get(last);
                entries.subList(0, last + 1).clear();
            }
        });
        ahead.values().removeIf(List::isEmpty);
    }

    /** Whether no query has a result yet, or one of the file has none. */
    boolean lacksAny() {
        Predicate<String> lacks = id -> requireNonNull(accounts.get(id)).standing == null && !ahead.containsKey(id);
        return expected.stream().anyMatch(lacks) || accounts.keySet().stream().allMatch(lacks);
    }

    /**
     * The results at the moment, once all that the topic held by then have been taken. Empty while a restored run has gone back in
     * time, and has not yet published the moment.
     */
    public Optional<Snapshot> snapshot() {
        boolean early = moment.resting() && ahead.values().stream().anyMatch(entries -> lastCovered(entries, 1) >= 0);
        long ts = moment.time() + (early ? 1 : 0);
        Map<String, Snapshot.Entry> standing = new LinkedHashMap<>();
        accounts.forEach((query, account) -> {
            List<Snapshot.Entry> later = early ? ahead.getOrDefault(query, List.of()) : List.of();
            int last = lastCovered(later, 1);
            Snapshot.Entry entry = last >= 0 ? later.get(last) : account.standing;
            if (entry != null || expected.contains(query)) {
                standing.put(query, entry != null ? entry : without(query, ts));
            }
        });
        long run = standing.values().stream()
                .mapToLong(entry -> entry.result().run())
                .max()
                .orElse(Result.NO_RUN);
        if (run < moment.run()
                && standing.values().stream().anyMatch(entry -> entry.result().ts() > ts)) {
            return Optional.empty();
        }
        return Optional.of(new Snapshot(
                ts,
                standing.values().stream()
                        .filter(entry -> entry.result().status() != Result.Status.REMOVED
                                && entry.result().ts() <= ts)
                        .map(entry -> vouchedFor(entry, run, ts))
                        .toList()));
    }

    /** A start without state vouches for nothing before its own first results. */
    private Snapshot.Entry vouchedFor(Snapshot.Entry entry, long run, long ts) {
        Result result = entry.result();
        boolean unreached = result.run() < moment.run() && reach.getOrDefault(result.run(), ts) < ts;
        return result.hasValue() && (result.run() < run || unreached)
                ? Snapshot.Entry.of(result.doubted(result.run() < run ? LEFT_OVER : UNREACHED))
                : entry;
    }

    private static boolean voids(Result later, Result earlier) {
        return later.run() == earlier.run() && later.ts() <= earlier.ts();
    }

    /** How many results it holds beyond the moment. */
    int held() {
        return ahead.values().stream().mapToInt(List::size).sum();
    }

    /** Lets go of the queries that have ended, for a reader that runs for long. */
    public void forgetRemoved() {
        accounts.entrySet().removeIf(query -> {
            Snapshot.Entry standing = query.getValue().standing;
            return standing != null
                    && standing.result().status() == Result.Status.REMOVED
                    && !ahead.containsKey(query.getKey())
                    && !expected.contains(query.getKey());
        });
    }

    private int lastCovered(List<Snapshot.Entry> entries, long more) {
        int index = entries.size() - 1;
        while (index >= 0 && !moment.covers(entries.get(index).result(), more)) {
            index--;
        }
        return index;
    }

    private static Snapshot.Entry without(String query, long ts) {
        return Snapshot.Entry.of(
                new Result(query, ts, Result.Status.UNKNOWN, Double.NaN, Double.NaN, NO_RESULT, false, null, Map.of()));
    }
}
