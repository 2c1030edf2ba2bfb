package io.polyband.summary;

import io.polyband.query.Periods;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the accounts of some queries, and gives each period's summary once its last millisecond is closed. Not thread-safe. */
public final class Summarizer {
    private final Consumer<PeriodSummary> out;
    private final Map<String, Account> accounts = new LinkedHashMap<>();
    private Set<String> unsaved = new HashSet<>();

    /** No period ends before this time. */
    private long nextEnd = Long.MAX_VALUE;

    public Summarizer(Consumer<PeriodSummary> out) {
        this.out = out;
    }

    /** Takes a query's next result. It may have the time of the one before, and then takes its place. */
    public void accept(Claimed claim) {
        Account account = closeUpTo(accounts.get(claim.query()), claim.ts());
        Periods periods = claim.periods();
        if (account != null) {
            account = account.then(claim);
        }
        if (periods != null && (account == null || !account.periods().equals(periods))) {
            if (account != null && !account.isEmpty()) {
                out.accept(account.summary());
            }
            account = Account.open(periods, claim);
        }
        put(claim.query(), account);
    }

    /** Hears that no later result will be at or before this time. */
    public void pass(long time) {
        if (time + 1 >= nextEnd) {
            nextEnd = Long.MAX_VALUE;
            for (Account account : List.copyOf(accounts.values())) {
                put(account.standing().query(), closeUpTo(account, time + 1));
            }
        }
    }

    /** Takes back a saved account. */
    public void restore(Account account) {
        put(account.standing().query(), account);
        unsaved.clear();
    }

    /** Ends the saved claims where a run starts. It makes anew those of the queries that it still has. */
    public void startRun(long from) {
        List.copyOf(accounts.keySet()).forEach(query -> accept(Claimed.end(query, from)));
    }

    /** Names each query whose account has gone since the last call, and hands over each that has changed. */
    public void snapshotChanges(Consumer<String> remove, Consumer<Account> store) {
        for (String query : unsaved) {
            Account account = accounts.get(query);
            if (account == null) {
                remove.accept(query);
            } else {
                store.accept(account);
            }
        }
        unsaved = new HashSet<>();
    }

    private @Nullable Account closeUpTo(@Nullable Account open, long ts) {
        Account account = open;
        while (account != null && account.to() <= ts) {
            Claimed standing = account.standing().at(account.to());
            account = account.then(standing);
            if (standing.periods() != null || !account.isEmpty()) {
                out.accept(account.summary());
            }
            account = standing.periods() == null ? null : Account.open(account.periods(), standing);
        }
        return account;
    }

    private void put(String query, @Nullable Account account) {
        accounts.compute(query, (id, old) -> account);
        unsaved.add(query);
        nextEnd = account == null ? nextEnd : Math.min(nextEnd, account.to());
    }
}
