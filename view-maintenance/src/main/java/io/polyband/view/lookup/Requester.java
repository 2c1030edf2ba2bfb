package io.polyband.view.lookup;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
 * is charged to a {@link Round}, retries included. A key is in one request at a time. No method waits for the service.
 */
public final class Requester implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Requester.class);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);
    private static final int MAX_ATTEMPTS = 3;
    private static final long FIRST_RETRY_MILLIS = 100;

    /** A miss waits this long for others to share its request, if the service takes batches. */
    private static final long LINGER_MILLIS = 50;

    private static final String NO_BUDGET = "the budget is used up";

    private final Service service;
    private final RateLimiter limiter;
    private final Throttle throttle;
    private final Listener listener;
    private final LongSupplier clock;
    private final ScheduledThreadPoolExecutor thread;
    private final Agenda agenda = new Agenda();
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Deque<Flight> followUps = new ArrayDeque<>();
    private final List<Round> sealed = new ArrayList<>();
    private @Nullable ScheduledFuture<?> alarm;
    private int underWay;

    /** Once there are misses, refreshes leave half of the concurrent requests to them. */
    private int keptForMisses;

    private boolean stopped;

    /** Why the last request failed, if that was after its deadline. A slow refusal looks like mere slowness until then. */
    private @Nullable String lateFailure;

    /** Hears from the requester, on one of its threads. */
    public interface Listener {
        /** A key's final reply. It may come after its deadline. */
        void replied(String key, Reply reply, long at);

        /** A miss will get no reply in time. If it is {@code underWay}, one may still come. */
        void gaveUp(String key, String reason, boolean underWay);

        /** The preload has ended, in failure if there is a reason. */
        void preloaded(@Nullable String failure);

        /** Keeps the limiter's state where it outlives a crash. No request is sent until this returns. */
        void saveLimiter(byte[] state);
    }

    /**
     * How a round went.
     *
     * @param lookups the attempts at keys, retries included
     * @param failed the chosen keys that got no answer in time
     * @param problem what went wrong first, if anything did
     */
    public record Report(int lookups, int failed, @Nullable String problem) {}

    /** A request with the errands that it serves. A preload's has none. */
    private record Flight(List<Errand> errands, Service.Request request) {}

    /** Takes over the service, and closes it when closed itself. */
    public Requester(Service service, RateLimiter limiter, Listener listener, LongSupplier clock) {
        this.service = service;
        this.limiter = limiter;
        this.listener = listener;
        this.clock = clock;
        throttle = new Throttle(limiter, listener::saveLimiter);
        thread = new ScheduledThreadPoolExecutor(
                1, Daemons.named("view-requester"), new ThreadPoolExecutor.DiscardPolicy());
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

    /** Starts the service's preload, and says whether it has one. Its requests count against the rate limit alone. */
    public boolean preload(Service.Loader loader) {
        Optional<Service.Request> request = service.preload(loader);
        request.ifPresent(first -> run(() -> followUps.add(new Flight(List.of(), first))));
        return request.isPresent();
    }

    /** Looks up a key that events are waiting for, ahead of any refresh. The listener hears a reply, or that it was given up.
     * A live miss takes the place of a backlog's. */
    public void miss(Round round, String key, long waitMillis, boolean backlog) {
        long now = clock.getAsLong();
        Errand errand = new Errand(
                new Question(key, null),
                round,
                backlog ? Errand.Urgency.BACKLOG : Errand.Urgency.LIVE,
                now,
                now + waitMillis);
        errand.notBefore = now + Math.min(LINGER_MILLIS, waitMillis / 10);
        run(() -> {
            keptForMisses = service.concurrency() / 2;
            agenda.waitingFor(key).stream()
                    .filter(slower -> slower.urgency == Errand.Urgency.BACKLOG)
                    .forEach(slower -> agenda.end(slower, null));
            admit(errand);
        });
    }

    /**
     * Refreshes as many keys as the round's budget has left, and then ends the round: when every key has its reply, when
     * nothing more can be done, or at the deadline.
     *
     * @param questions the most useful first
     */
    public void refresh(Round round, List<Question> questions, long deadline, Consumer<Report> onEnd) {
        run(() -> {
            long now = clock.getAsLong();
            questions.forEach(question -> admit(new Errand(question, round, Errand.Urgency.REFRESH, now, deadline)));
            round.seal(onEnd);
            sealed.add(round);
        });
    }

    private void admit(Errand errand) {
        String objection = service.objection(errand.key());
        if (objection != null) {
            errand.round.opened();
            settle(errand, new Reply.Failed(Reply.Fault.KEY, objection));
        } else if (busy.contains(errand.key()) || errand.reserve()) {
            agenda.add(errand);
        } else if (errand.urgency != Errand.Urgency.REFRESH) {
            errand.round.note(NO_BUDGET);
            listener.gaveUp(errand.key(), NO_BUDGET, false);
        }
    }

    private void run(Runnable step) {
        thread.execute(() -> advanceAfter(step));
    }

    /** Takes a step, sends what may be sent, ends what is over, and sets the alarm for the next step. */
    private void advanceAfter(Runnable step) {
        if (stopped) {
            return;
        }
        step.run();
        if (alarm != null) {
            alarm.cancel(false);
        }
        agenda.overdue(clock.getAsLong()).forEach(errand -> giveUp(errand, whyOverdue(errand)));
        long wake = Math.min(sendAllowed(), agenda.nextAlarm());
        sealed.removeIf(Round::end);
        if (wake < Long.MAX_VALUE) {
            alarm = thread.schedule(() -> advanceAfter(() -> {}), wake - clock.getAsLong(), TimeUnit.MILLISECONDS);
        }
    }

    private String whyOverdue(Errand errand) {
        boolean refresh = errand.urgency == Errand.Urgency.REFRESH;
        if (errand.underWay) {
            return "the service did not answer " + (refresh ? "by the deadline" : "within the wait")
                    + (lateFailure == null ? "" : "; last time, " + lateFailure);
        }
        return (refresh ? "the deadline came" : "the wait was over")
                + (throttle.isSaving()
                        ? " while the rate limit was being saved"
                        : " before every key could be asked for");
    }

    /** Returns when to look again, unless something happens before that. */
    private long sendAllowed() {
        while (underWay < service.concurrency()) {
            long now = clock.getAsLong();
            long permit = throttle.nextPermit(now);
            dropLateFollowUps(permit, now);
            List<Errand> next = agenda.next(
                    service.keysPerRequest(), busy::contains, underWay < service.concurrency() - keptForMisses);
            if (dropHopeless(next, permit, now)) {
                continue;
            }
            if (followUps.isEmpty() && next.isEmpty()) {
                break;
            }
            boolean lingers = followUps.isEmpty() && next.size() < service.keysPerRequest();
            long due = lingers ? Math.max(permit, next.get(0).notBefore) : permit;
            if (due > now) {
                return due;
            }
            if (!throttle.start(now, () -> run(() -> {}))) {
                break;
            }
            send(followUps.isEmpty() ? first(next, now) : followUps.remove(), now);
        }
        return Long.MAX_VALUE;
    }

    private void dropLateFollowUps(long permit, long now) {
        Reply refusal = new Reply.Failed(
                Reply.Fault.REFUSED,
                permit > now ? throttle.reason(now) : "the deadline came before a redirect could be followed");
        followUps.removeIf(flight -> {
            boolean late = !flight.errands().isEmpty()
                    && flight.errands().stream().allMatch(errand -> errand.hasEnded() || errand.deadline <= permit);
            if (late) {
                flight.errands().forEach(errand -> settle(errand, refusal));
            }
            return late;
        });
    }

    /** Gives up on those that cannot be sent in time or have no budget, and says whether there were any. */
    private boolean dropHopeless(List<Errand> errands, long permit, long now) {
        for (Errand errand : errands) {
            if (!agenda.isInTime(errand, permit)) {
                giveUp(errand, permit > now ? throttle.reason(now) : whyOverdue(errand));
            } else if (!errand.reserve()) {
                giveUp(errand, NO_BUDGET);
            }
        }
        return errands.stream().anyMatch(Errand::hasEnded);
    }

    private Flight first(List<Errand> errands, long now) {
        for (Errand errand : errands) {
            agenda.start(errand, now);
            busy.add(errand.key());
        }
        return new Flight(
                errands,
                service.request(errands.stream().map(errand -> errand.question).toList()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void send(Flight flight, long now) {
        underWay++;
        CompletableFuture.completedFuture(flight.request())
                .thenCompose(Service.Request::send)
                .exceptionally(error -> unexpected(flight, error))
                .thenAccept(outcome -> run(() -> landed(flight, outcome, now)));
    }

    private static Service.Outcome unexpected(Flight flight, Throwable error) {
        // Only the type is shown: a driver's message may quote an address with its credentials.
        String type =
                Objects.requireNonNullElse(error.getCause(), error).getClass().getName();
        Reply.Failed failure = new Reply.Failed(Reply.Fault.KEY, "the look-up threw " + type);
        return flight.errands().isEmpty()
                ? new Service.Loaded(failure, Service.Pause.NONE)
                : Service.Replies.all(flight.errands().stream().map(Errand::key).toList(), failure, Service.Pause.NONE);
    }

    private void landed(Flight flight, Service.Outcome outcome, long sentAt) {
        long now = clock.getAsLong();
        underWay--;
        if (outcome instanceof Service.FollowUp followUp) {
            throttle.ended(outcome.pause(), null, now);
            followUps.add(new Flight(flight.errands(), followUp.next()));
        } else if (outcome instanceof Service.Loaded loaded) {
            throttle.ended(outcome.pause(), loaded.failure(), now);
            listener.preloaded(
                    loaded.failure() == null ? null : loaded.failure().reason());
        } else if (outcome instanceof Service.Replies replies) {
            Reply.Failed failure =
                    replies.byKey().values().iterator().next() instanceof Reply.Failed failed ? failed : null;
            throttle.ended(outcome.pause(), failure, now);
            if (failure == null || failure.fault() == Reply.Fault.KEY) {
                agenda.answered(flight.errands(), now - sentAt, now);
            }
            retryOrSettle(flight.errands(), replies.byKey(), now);
        }
    }

    /** The keys of one request are tried again together, so that they take one request again. */
    @SuppressWarnings("FutureReturnValueIgnored") // A retry that never runs ends at its deadline.
    private void retryOrSettle(List<Errand> errands, Map<String, Reply> replies, long now) {
        long delay = FIRST_RETRY_MILLIS << (2 * Math.min(1, errands.get(0).attempts - 1));
        long due = Math.max(now + delay, throttle.nextPermit(now));
        List<Errand> again = new ArrayList<>();
        for (Errand errand : errands) {
            Reply reply = requireNonNull(replies.get(errand.key()));
            Reply.Fault fault = reply instanceof Reply.Failed failed ? failed.fault() : null;
            errand.underWay = false;
            if (fault == null) {
                agenda.acquit(errand.key());
            } else if (fault == Reply.Fault.BATCH) {
                agenda.suspect(errand.key(), errands.size());
                errand.attempts = 0;
            }
            boolean worthIt = fault != null && fault != Reply.Fault.KEY && errand.attempts < MAX_ATTEMPTS;
            if (worthIt && !errand.hasEnded() && agenda.isInTime(errand, due) && errand.reserve()) {
                busy.remove(errand.key());
                again.add(errand);
            } else {
                settle(errand, reply);
            }
        }
        if (!again.isEmpty()) {
            long wait = again.get(0).attempts == 0 ? 0 : delay;
            thread.schedule(() -> advanceAfter(() -> again.forEach(agenda::queue)), wait, TimeUnit.MILLISECONDS);
        }
    }

    /** The reply also ends the errands that were waiting to ask for the same key. */
    private void settle(Errand errand, Reply reply) {
        String failure = reply instanceof Reply.Failed failed ? failed.reason() : null;
        lateFailure = errand.hasEnded() ? failure : null;
        agenda.end(errand, failure);
        agenda.waitingFor(errand.key()).forEach(twin -> agenda.end(twin, failure));
        listener.replied(errand.key(), reply, clock.getAsLong());
        busy.remove(errand.key());
    }

    private void giveUp(Errand errand, String reason) {
        agenda.end(errand, reason);
        if (errand.urgency != Errand.Urgency.REFRESH) {
            listener.gaveUp(errand.key(), reason, busy.contains(errand.key()));
        }
    }

    /** Stops sending, and saves the limiter. */
    @Override
    public void close() {
        thread.execute(() -> {
            stopped = true;
            throttle.stop(clock.getAsLong());
            thread.shutdown();
        });
        try {
            if (!throttle.awaitStop(CLOSE_WAIT)) {
                LOG.warn("A view's rate limit could not be saved in time; its reserve will count as spent.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            service.close();
        }
    }
}
