package io.polyband.view.lookup;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The look-ups of one evaluation. Only the fetcher's thread touches it. */
final class Round {
    private static final int MAX_ATTEMPTS = 3;
    private static final long FIRST_RETRY_MILLIS = 100;

    final long deadline;
    final Consumer<Requester.Report> onEnd;
    final Deque<String> waiting;

    /** Retries that have their place in the budget, and are sitting out their delay. */
    int retrying;

    /** The keys that are waiting, under way or due for a retry. */
    private final Set<String> open;

    private final Map<String, Integer> attempts = new HashMap<>();
    private final int budget;
    private int spent;
    private int failed;
    private @Nullable String problem;

    Round(List<String> keys, int budget, long deadline, Consumer<Requester.Report> onEnd) {
        this.budget = budget;
        this.deadline = deadline;
        this.onEnd = onEnd;
        waiting = new ArrayDeque<>(keys);
        open = new HashSet<>(keys);
    }

    /** Takes the keys for one request, and charges them to the budget. */
    List<String> take(int most) {
        List<String> keys = new ArrayList<>();
        while (keys.size() < most && hasWork()) {
            String key = waiting.remove();
            attempts.merge(key, 1, Integer::sum);
            spent++;
            keys.add(key);
        }
        return keys;
    }

    boolean hasWork() {
        return !waiting.isEmpty() && spent < budget;
    }

    /** Whether the budget has room for this key to be tried again, after all that are waiting or failed before it. */
    boolean mayRetry(String key) {
        return attempts.getOrDefault(key, 0) < MAX_ATTEMPTS && spent + waiting.size() + retrying < budget;
    }

    long retryDelay(String key) {
        return FIRST_RETRY_MILLIS << (2 * (attempts.getOrDefault(key, 1) - 1));
    }

    void settle(String key, Reply reply) {
        open.remove(key);
        if (reply instanceof Reply.Failed failure) {
            fail(1, failure.reason());
        }
    }

    /** Gives up on the keys that are waiting. */
    void abandonWaiting(String reason) {
        fail(waiting.size(), reason);
        waiting.forEach(open::remove);
        waiting.clear();
    }

    boolean isComplete() {
        return open.isEmpty();
    }

    /** How it went. {@code lateFailure} is what became of an earlier request that missed its deadline. */
    Requester.Report report(@Nullable String lateFailure) {
        fail(
                open.size(),
                "the service did not answer by the deadline"
                        + (lateFailure == null ? "" : "; last time, " + lateFailure));
        return new Requester.Report(spent, failed, problem);
    }

    private void fail(int keys, String reason) {
        failed += keys;
        if (keys > 0 && problem == null) {
            problem = reason;
        }
    }
}
