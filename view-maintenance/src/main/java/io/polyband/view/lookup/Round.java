package io.polyband.view.lookup;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The account of one window's look-ups: first those that its events wait for, then its evaluation's. Each attempt at a key
 * is charged to it. Once it has been handed over, only the requester's thread changes it.
 */
public final class Round {
    private final int budget;
    private final AtomicInteger spent;

    /** Places in the budget for attempts that have not been sent. */
    private int reserved;

    private int open;
    private int failed;
    private @Nullable String problem;
    private @Nullable Consumer<Requester.Report> onEnd;

    /** {@code spent} is what the window had spent before a restart. */
    public Round(int budget, int spent) {
        this.budget = budget;
        this.spent = new AtomicInteger(spent);
    }

    public int spent() {
        return spent.get();
    }

    boolean reserve() {
        boolean room = spent.get() + reserved < budget;
        reserved += room ? 1 : 0;
        return room;
    }

    void release() {
        reserved--;
    }

    void spendReserved() {
        reserved--;
        spent.incrementAndGet();
    }

    void opened() {
        open++;
    }

    /** One of its errands has ended, in failure if there is a reason. */
    void closed(@Nullable String failure) {
        open--;
        if (failure != null) {
            failed++;
            note(failure);
        }
    }

    void note(String reason) {
        problem = problem == null ? reason : problem;
    }

    /** No more errands will come. */
    void seal(Consumer<Requester.Report> listener) {
        onEnd = listener;
    }

    /** Reports if all errands have ended, and says so. */
    boolean end() {
        if (onEnd == null || open > 0) {
            return false;
        }
        onEnd.accept(new Requester.Report(spent.get(), failed, problem));
        return true;
    }
}
