package io.polyband.view.lookup;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a view's requests, on a thread of its own. Every request passes the one rate limiter, and every attempt at a key
 * is charged to the round's budget, retries included. No method waits for the service.
 */
public final class Requester implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Requester.class);
    private static final long FIRST_PAUSE_MILLIS = 1000;
    private static final long MAX_PAUSE_MILLIS = 60_000;
    private static final long CLOSE_WAIT_SECONDS = 5;
    private static final String REDIRECTED_TOO_LATE = "the deadline came before a redirect could be followed";

    private final Service service;
    private final RateLimiter limiter;
    private final Listener listener;
    private final LongSupplier clock;
    private final ScheduledThreadPoolExecutor thread;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Deque<Flight> redirected = new ArrayDeque<>();
    private @Nullable Round round;
    private @Nullable ScheduledFuture<?> alarm;
    private int underWay;
    private long nextPause = FIRST_PAUSE_MILLIS;
    private String pauseReason = "the service asked for a pause";

    /** Why the last request failed, if that was after its round. A slow refusal looks like mere slowness until then. */
    private @Nullable String lateFailure;

    /** Hears from the fetcher, on the fetcher's thread. */
    public interface Listener {
        /** A key's final reply. It may come after its round has ended. */
        void replied(String key, Reply reply, long at);

        /** Keeps the limiter's state where it outlives a crash. No request is sent until this returns. */
        void saveLimiter(byte[] state);
    }

    /**
     * How a round went.
     *
     * @param lookups the attempts at keys, retries included
     * @param failed the planned keys that got no answer in time
     * @param problem what went wrong first, if anything did
     */
    public record Report(int lookups, int failed, @Nullable String problem) {}

    private record Flight(Round round, List<String> keys, Service.Request request) {}

    /** Takes over the service, and closes it when closed itself. */
    public Requester(Service service, RateLimiter limiter, Listener listener, LongSupplier clock) {
        this.service = service;
        this.limiter = limiter;
        this.listener = listener;
        this.clock = clock;
        thread = new ScheduledThreadPoolExecutor(
                1, Daemons.named("view-fetcher"), new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Whether a request for this key is still under way. */
    public boolean isBusy(String key) {
        return busy.contains(key);
    }

    /** The keys that could be looked up now while leaving half of the rate limit untouched. */
    public int spareKeys() {
        return (int) Math.min(Integer.MAX_VALUE, limiter.spare(clock.getAsLong()) * service.keysPerRequest());
    }

    /**
     * Starts a round, once the one before has ended. It ends when every key has its reply, when nothing more can be
     * done, or at the deadline. {@code onEnd} is then called on the fetcher's thread.
     *
     * @param keys the most useful first
     */
    public void fetch(List<String> keys, int budget, long deadline, Consumer<Report> onEnd) {
        thread.execute(() -> {
            Round next = new Round(keys, budget, deadline, onEnd);
            round = next;
            for (String key : keys) {
                String objection = service.objection(key);
                if (objection != null) {
                    next.waiting.remove(key);
                    settle(next, key, new Reply.Failed(Reply.Fault.KEY, objection));
                }
            }
            advance();
        });
    }

    /** Sends what may be sent, ends the round if it is over, and otherwise sets the alarm for the next step. */
    private void advance() {
        if (alarm != null) {
            alarm.cancel(false);
        }
        Round current = round;
        if (current == null) {
            return;
        }
        long wake = sendAllowed(current);
        long now = clock.getAsLong();
        if (current.isComplete() || now >= current.deadline) {
            dropRedirects(REDIRECTED_TOO_LATE);
            current.abandonWaiting("the deadline came before every key could be asked for");
            round = null;
            current.onEnd.accept(current.report(lateFailure));
        } else {
            alarm = thread.schedule(this::advance, wake - now, TimeUnit.MILLISECONDS);
        }
    }

    /** Returns when to look again, unless a request ends before that. */
    private long sendAllowed(Round current) {
        while (underWay < service.concurrency() && (current.hasWork() || !redirected.isEmpty())) {
            long now = clock.getAsLong();
            long permit = limiter.nextPermit(now);
            if (now >= current.deadline) {
                break;
            } else if (permit >= current.deadline) {
                String reason = limiter.isPaused(now) ? pauseReason : "the rate limit is used up";
                dropRedirects(reason);
                current.abandonWaiting(reason);
            } else if (permit > now) {
                return permit;
            } else if (limiter.reserve()) {
                listener.saveLimiter(limiter.save(now));
            } else if (redirected.isEmpty()) {
                List<String> keys = current.take(service.keysPerRequest());
                send(new Flight(current, keys, service.request(keys)));
            } else {
                send(redirected.remove());
            }
        }
        return current.deadline;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void send(Flight flight) {
        busy.addAll(flight.keys());
        underWay++;
        limiter.started();
        CompletableFuture.completedFuture(flight.request())
                .thenCompose(Service.Request::send)
                .exceptionally(error -> unexpected(flight, error))
                .thenAcceptAsync(outcome -> landed(flight, outcome), thread);
    }

    private static Service.Outcome unexpected(Flight flight, Throwable error) {
        // Only the type is shown: a driver's message may quote an address with its credentials.
        String type =
                Objects.requireNonNullElse(error.getCause(), error).getClass().getName();
        return Service.Replies.all(flight.keys(), new Reply.Failed(Reply.Fault.KEY, "the look-up threw " + type), 0);
    }

    private void landed(Flight flight, Service.Outcome outcome) {
        long now = clock.getAsLong();
        underWay--;
        limiter.ended(now);
        if (outcome instanceof Service.Redirect redirect) {
            if (hasEnded(flight.round())) {
                refuse(flight, REDIRECTED_TOO_LATE);
            } else {
                redirected.add(new Flight(flight.round(), flight.keys(), redirect.next()));
            }
        } else if (outcome instanceof Service.Replies replies) {
            pauseIfAsked(replies, now);
            retryOrSettle(flight, replies, now);
        }
        advance();
    }

    /** A refusal that names no time gets a pause that doubles until a request succeeds. */
    private void pauseIfAsked(Service.Replies replies, long now) {
        long pause = replies.pauseMillis();
        Reply first = replies.byKey().values().iterator().next();
        if (first instanceof Reply.Failed failed && failed.fault() == Reply.Fault.REFUSED) {
            pauseReason = failed.reason();
            if (pause == 0 && !limiter.isPaused(now)) {
                pause = nextPause;
                nextPause = Math.min(MAX_PAUSE_MILLIS, 2 * nextPause);
            }
        } else if (!limiter.isPaused(now)) {
            pauseReason = "the service asked for a pause";
            nextPause = FIRST_PAUSE_MILLIS;
        }
        if (pause > 0) {
            limiter.pauseUntil(now + pause);
            listener.saveLimiter(limiter.save(now));
        }
    }

    /** The keys of one request are tried again together, so that they take one request again. */
    @SuppressWarnings("FutureReturnValueIgnored") // A retry that never runs ends with its round.
    private void retryOrSettle(Flight flight, Service.Replies replies, long now) {
        Round of = flight.round();
        long delay = of.retryDelay(flight.keys().get(0));
        boolean inTime = Math.max(now + delay, limiter.nextPermit(now)) < of.deadline;
        List<String> again = new ArrayList<>();
        replies.byKey().forEach((key, reply) -> {
            if (inTime
                    && reply instanceof Reply.Failed failed
                    && failed.fault() != Reply.Fault.KEY
                    && of.mayRetry(key)) {
                busy.remove(key);
                of.retrying++;
                again.add(key);
            } else {
                settle(of, key, reply);
            }
        });
        if (!again.isEmpty()) {
            Runnable retry = () -> {
                of.retrying -= again.size();
                of.waiting.addAll(again);
                advance();
            };
            thread.schedule(retry, delay, TimeUnit.MILLISECONDS);
        }
    }

    private void dropRedirects(String reason) {
        redirected.forEach(flight -> refuse(flight, reason));
        redirected.clear();
    }

    private void refuse(Flight flight, String reason) {
        flight.keys().forEach(key -> settle(flight.round(), key, new Reply.Failed(Reply.Fault.REFUSED, reason)));
    }

    private boolean hasEnded(Round some) {
        return !some.equals(round);
    }

    private void settle(Round of, String key, Reply reply) {
        of.settle(key, reply);
        lateFailure = hasEnded(of) && reply instanceof Reply.Failed failed ? failed.reason() : null;
        listener.replied(key, reply, clock.getAsLong());
        busy.remove(key);
    }

    /** Stops sending, and saves the limiter without its reserve, so that a clean restart loses no permits. */
    @Override
    public void close() {
        thread.execute(() -> {
            round = null;
            limiter.release();
            listener.saveLimiter(limiter.save(clock.getAsLong()));
            thread.shutdown();
        });
        try {
            if (!thread.awaitTermination(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("A view's rate limit could not be saved in time; its reserve will count as spent.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            service.close();
        }
    }
}
