package io.polyband.audit;

import io.polyband.coordinator.Result;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which results stand, without holding them. A result is outrun if one of a higher run arrived before it. It is
 * voided if one that is not outrun arrived after it with the same or an earlier time; so in time order, it stands if it
 * arrived after all that came before it.
 *
 * <p>First {@link #note} every result, in any order. Then ask {@link #stands} of each, in time order. Not thread-safe.
 */
public final class ResultLedger {
    /**
     * A result's place among those that were published.
     *
     * @param writtenAt a wall-clock time that never falls within a partition
     * @param sequence rises within a partition
     */
    public record Arrival(long writtenAt, long sequence) implements Comparable<Arrival> {
        @Override
        public int compareTo(Arrival other) {
            return writtenAt != other.writtenAt
                    ? Long.compare(writtenAt, other.writtenAt)
                    : Long.compare(sequence, other.sequence);
        }
    }

    private record Entry(Result result, Arrival arrival) {}

    private static final Comparator<Entry> BY_ARRIVAL = Comparator.comparing(Entry::arrival);

    private static final class Account {
        final NavigableMap<Long, Entry> firstOfRun = new TreeMap<>();
        final NavigableMap<Long, Entry> lastOfRun = new TreeMap<>();

        @Nullable
        Arrival standing;

        boolean isOutrun(Result result, Arrival arrival) {
            for (Entry first : firstOfRun.tailMap(result.run(), false).values()) {
                if (result.isOutrunBy(first.result()) && first.arrival().compareTo(arrival) < 0) {
                    return true;
                }
            }
            return false;
        }

        Stream<Result> last() {
            return lastOfRun.values().stream()
                    .filter(entry -> !isOutrun(entry.result(), entry.arrival()))
                    .max(BY_ARRIVAL)
                    .map(Entry::result)
                    .stream();
        }
    }

    private final Map<String, Account> accounts = new HashMap<>();

    public void note(Result result, Arrival arrival) {
        Account account = accountOf(result);
        Entry entry = new Entry(result, arrival);
        account.firstOfRun.merge(result.run(), entry, BinaryOperator.minBy(BY_ARRIVAL));
        account.lastOfRun.merge(result.run(), entry, BinaryOperator.maxBy(BY_ARRIVAL));
    }

    /** Whether the result stands, unless it is followed by one with the same time of which this is also true. */
    public boolean stands(Result result, Arrival arrival) {
        Account account = accountOf(result);
        if (account.isOutrun(result, arrival)
                || (account.standing != null && account.standing.compareTo(arrival) > 0)) {
            return false;
        }
        account.standing = arrival;
        return true;
    }

    /** Each query's last standing result. */
    public List<Result> lastResults() {
        return accounts.values().stream().flatMap(Account::last).toList();
    }

    public boolean hasResults(String query) {
        return accounts.containsKey(query);
    }

    private Account accountOf(Result result) {
        return accounts.computeIfAbsent(result.query(), query -> new Account());
    }
}
