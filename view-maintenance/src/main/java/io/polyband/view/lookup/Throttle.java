package io.polyband.view.lookup;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Says when a request may be sent: by the rate limit, by the service's pauses, and once a crash could no longer forget
 * it. The limiter is saved on a thread of its own, so that a slow file system holds up requests but no deadline.
 */
final class Throttle {
    private static final long FIRST_PAUSE_MILLIS = 1000;
    private static final long MAX_PAUSE_MILLIS = 60_000;
    private static final int MOST_GROWTH = 16;
    private static final String ASKED = "the service asked for a pause";

    private final RateLimiter limiter;
    private final Consumer<byte[]> store;
    private final ExecutorService saver = Executors.newSingleThreadExecutor(Daemons.named("view-limiter"));
    private volatile boolean saving;
    private long nextPause = FIRST_PAUSE_MILLIS;
    private String pauseReason = ASKED;

    Throttle(RateLimiter limiter, Consumer<byte[]> store) {
        this.limiter = limiter;
        this.store = store;
    }

    long nextPermit(long now) {
        return limiter.nextPermit(now);
    }

    /** Why the next permit is not now. */
    String reason(long now) {
        return limiter.isPaused(now) ? pauseReason : "the rate limit is used up";
    }

    boolean isSaving() {
        return saving;
    }

    /** Takes a permit that is due. If the limiter has to be saved first, it returns false and calls back after that. */
    boolean start(long now, Runnable whenSaved) {
        if (!saving && limiter.reserve()) {
            saving = true;
            byte[] state = limiter.save(now);
            saver.execute(() -> {
                store.accept(state);
                saving = false;
                whenSaved.run();
            });
            return false;
        }
        if (saving) {
            return false;
        }
        limiter.started();
        return true;
    }

    /** A refusal that names no time gets a pause that doubles until a request succeeds. */
    void ended(Service.Pause asked, Reply.@Nullable Failed failure, long now) {
        limiter.ended(now);
        long pause = asked.millis();
        if (failure != null && failure.fault() == Reply.Fault.REFUSED) {
            pauseReason = failure.reason();
            if (!asked.exact() && !limiter.isPaused(now)) {
                pause = Math.max(pause, nextPause);
                nextPause = Math.min(Math.max(MAX_PAUSE_MILLIS, MOST_GROWTH * asked.millis()), 2 * pause);
            }
        } else if (!limiter.isPaused(now)) {
            pauseReason = ASKED;
            nextPause = FIRST_PAUSE_MILLIS;
        }
        if (pause > 0) {
            limiter.pauseUntil(now + pause);
            save(now);
        }
    }

    /** Saves the limiter without its reserve, so that a clean restart loses no permits. */
    void stop(long now) {
        limiter.release();
        save(now);
        saver.shutdown();
    }

    boolean awaitStop(Duration patience) throws InterruptedException {
        return saver.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void save(long now) {
        byte[] state = limiter.save(now);
        saver.execute(() -> store.accept(state));
    }
}
